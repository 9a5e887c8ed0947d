// An operator of the tables is an ATen expression, and a rule for the shape of its result.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "aclnn/acl_meta.h"
#include "api/arguments.h"

namespace aclnn::pytorch {

enum class Role {
  kRequired,
  kOptional,  // It may be null.
  kNumber,    // It is a scalar that ATen takes in the place of a tensor.
  kOutput,
  kUnused,  // It is a tensor that is neither read nor written.
};

// This is one argument of an entry point, as the caller passed it.
struct RawArgument {
  const char* name;
  Role role;
  std::variant<const aclTensor*, const aclScalar*, const char*, int64_t, double> value;
};

// This is one argument as ATen takes it. A null argument leaves every member empty.
struct Value {
  std::optional<at::Tensor> tensor;
  std::optional<at::Scalar> scalar;
  std::string text;

  at::Tensor widened() const {
    return at::isReducedFloatingType(tensor->scalar_type()) ? tensor->to(at::kFloat) : *tensor;
  }
};

// A shape rule may view an input with another shape than the caller gave it.
struct Input {
  TensorArgument tensor;
  size_t position;  // This is its index in Call::values.
  at::DimVector shape;
  at::DimVector strides;
};

// A call is what phase 1 keeps of the arguments.
struct Call {
  std::vector<Value> values;  // They are in the order of the signature.
  std::vector<Input> inputs;  // The values of these are filled in for each run.
  TensorArgument out;
};

// A kernel returns the result. It may write the result into `out` if `out` is defined, which it is
// only when it has the result's dtype. `out_type` is the dtype of the caller's output either way.
using Kernel = at::Tensor (*)(const Value* values, at::Tensor& out, at::ScalarType out_type);

// A shape rule returns the shape of the result, or refuses the call.
using ShapeRule = at::DimVector (*)(Call& call);

struct Operator {
  const char* name;
  ShapeRule shape;
  Kernel kernel;
};

// If no argument is an output, the operator works in place on its first tensor.
aclnnStatus plan_call(const char* entry_point, const Operator& op,
                      std::initializer_list<RawArgument> arguments, uint64_t* workspace_size,
                      aclOpExecutor** executor);

}  // namespace aclnn::pytorch
