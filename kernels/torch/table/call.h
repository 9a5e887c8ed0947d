// A call is what phase 1 keeps of an entry point's arguments.
#pragma once

#include <ATen/core/Tensor.h>

#include <array>
#include <cstdint>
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
  kOptional,  // It may be null, as may the other roles with this word.
  kNumber,    // It is a scalar that ATen takes in the place of a tensor.
  kOutput,
  kOptionalOutput,
  kInout,  // It is a tensor that is both an input and an output.
  kOptionalInout,
  kUnused,  // It is a tensor that is neither read nor written.
};

// This is one argument of an entry point, as the caller passed it.
struct RawArgument {
  const char* name;
  Role role;
  std::variant<const aclTensor*, const aclTensorList*, const aclScalar*, const aclIntArray*,
               const aclBoolArray*, const char*, int64_t, double>
      value;
};

// This is one input as ATen takes it. A null argument has only its name.
struct Value {
  const char* name = nullptr;
  bool is_null = false;
  at::IntArrayRef shape{};  // A tensor has its shape from the start, and `tensor` only in a run.
  std::optional<at::Tensor> tensor{};
  std::vector<at::Tensor> members{};
  std::optional<at::Scalar> scalar{};
  std::vector<int64_t> integers{};  // A bool array is kept here too.
  std::string text{};

  // These refuse an argument that is not an integer from `lowest` to `highest`, or not three bools.
  int64_t integer_in(int64_t lowest, int64_t highest) const;
  std::array<bool, 3> three_flags() const;
};

// A shape rule may view a tensor with another shape than the caller gave it.
struct TensorLayout {
  TensorArgument tensor;
  at::DimVector shape{};
  at::DimVector strides{};
};

struct Input : TensorLayout {
  size_t position;  // This is its index in Call::values.
  bool is_member;   // It is in a list.
};

struct Call {
  // This checks each argument on its own. Every tensor must outlive the call.
  explicit Call(std::span<const RawArgument> arguments);

  std::vector<Value> values;          // They follow the signature, without its pure outputs.
  std::vector<Input> inputs;          // The values of these are filled in for each run.
  std::vector<TensorLayout> outputs;  // An optional output keeps its place if it is null.
  const aclTensor* unused = nullptr;
};

}  // namespace aclnn::pytorch
