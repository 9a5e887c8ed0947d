// An operator of the tables is an ATen expression, and a rule for the shapes of its results.
#pragma once

#include <ATen/core/Tensor.h>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <tuple>

#include "torch/table/call.h"

namespace aclnn::pytorch {

constexpr size_t kMaxOutputs = 5;

// Both have an entry for each output, in the order of the signature. An undefined result leaves its
// output unwritten.
using Shapes = std::array<at::DimVector, kMaxOutputs>;
using Results = std::array<at::Tensor, kMaxOutputs>;

// One shape stands for every output.
Shapes to_shapes(at::IntArrayRef shape);
inline Shapes to_shapes(Shapes shapes) { return shapes; }

Results to_results(at::Tensor result);
inline Results to_results(Results results) { return results; }
template <class... Tensors>
Results to_results(const std::tuple<Tensors...>& results) {
  return std::apply([](const auto&... result) { return Results{result...}; }, results);
}

// A kernel returns the results. It may write the first into `out` if `out` is defined, which it is
// only when it has that result's dtype. `out_type` is the dtype of the first output either way.
// The input tensors are on `device`.
using Kernel = Results (*)(const Value* values, at::Tensor& out, at::ScalarType out_type,
                           c10::Device device);

// A shape rule returns the shapes of the results, or refuses the call. It must compare every size
// that has to match, because the dry run sees each size above 1 as 2.
using ShapeRule = Shapes (*)(Call& call);

struct Operator {
  const char* name;
  // An element of the result depends only on the inputs' elements at the same index.
  bool is_elementwise;
  ShapeRule shapes;
  Kernel kernel;
};

// If no argument is an output, the operator works in place on its first tensor.
aclnnStatus plan_call(const char* entry_point, const Operator& op,
                      std::initializer_list<RawArgument> arguments, uint64_t* workspace_size,
                      aclOpExecutor** executor);

}  // namespace aclnn::pytorch
