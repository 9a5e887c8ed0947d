#include "torch/table/shapes.h"

#include <ATen/ExpandUtils.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/range.h>
#include <c10/util/accumulate.h>

#include <algorithm>
#include <cmath>

#include "torch/types.h"

namespace aclnn::pytorch {
namespace {

std::string describe(std::span<const Input> inputs) {
  std::string text;
  for (const Input& input : inputs) {
    if (!text.empty()) text += " and ";
    text.append(input.tensor.name).append(" ").append(format_dims(input.shape));
  }
  return text;
}

enum class End { kExcluded, kIncluded };

// A meta tensor has no memory, so ATen only checks the scalars and counts.
int64_t aten_length(const Call& call, End kind) {
  const at::Scalar& start = *call.values[0].scalar;
  const at::Scalar& end = *call.values[1].scalar;
  const at::Scalar& step = *call.values[2].scalar;
  const at::TensorOptions meta =
      at::TensorOptions(torch_type(call.outputs[0].tensor->dtype)).device(at::kMeta);
  return kind == End::kExcluded ? at::arange(start, end, step, meta).numel()
                                : at::range(start, end, step, meta).numel();
}

at::DimVector sequence_shape(Call& call, End kind) {
  const TensorArgument out = call.outputs[0].tensor;
  const auto is_floating = [&](int i) { return call.values[i].scalar->isFloatingPoint(); };
  const double start = call.values[0].scalar->toDouble();
  const double end = call.values[1].scalar->toDouble();
  const double step = call.values[2].scalar->toDouble();
  // ATen may count with an int64 division, which would trap in these two cases.
  if (step != 0 && std::abs((end - start) / step) > 0x1p62) refuse("the sequence is too long");
  if (kind == End::kIncluded && kind_of(out->dtype) < Kind::kFloating && std::abs(step) < 1) {
    refuse("step is 0 as ", name_of(out->dtype));
  }
  const int64_t length = aten_length(call, kind);
  if (out->shape.size() != 1 || out->shape[0] == length) return {length};
  if (!is_floating(0) && !is_floating(1) && !is_floating(2)) return {length};

  // The interface lets the caller count in fp32, while ATen counts in fp64. The terms do not depend
  // on the end, so moving the end makes ATen agree.
  const float steps =
      (static_cast<float>(end) - static_cast<float>(start)) / static_cast<float>(step);
  const double fp32_length = kind == End::kExcluded ? std::ceil(steps) : std::floor(steps) + 1.0;
  if (fp32_length != static_cast<double>(out->shape[0])) return {length};
  call.values[1].scalar = start + std::max(fp32_length - 0.5, 0.0) * step;
  return {aten_length(call, kind)};
}

}  // namespace

at::DimVector broadcast_shape(Call& call) {
  at::DimVector shape;
  for (const Input& input : call.inputs) {
    if (input.shape.size() > shape.size()) {
      shape.insert(shape.begin(), input.shape.size() - shape.size(), 1);
    }
    size_t dim = shape.size() - input.shape.size();
    for (const int64_t size : input.shape) {
      int64_t& common = shape[dim++];
      if (common == 1) common = size;
      if (size != 1 && size != common) refuse(describe(call.inputs), " do not broadcast");
    }
  }
  return shape;
}

at::DimVector arange_shape(Call& call) { return sequence_shape(call, End::kExcluded); }

at::DimVector range_shape(Call& call) { return sequence_shape(call, End::kIncluded); }

at::DimVector eye_shape(Call& call) {
  return {call.values[0].scalar->toLong(), call.values[1].scalar->toLong()};
}

at::DimVector fill_shape(Call& call) {
  Input& value = call.inputs[1];
  if (c10::multiply_integers(value.shape) != 1) {
    refuse(value.tensor.name, " has shape ", format_dims(value.shape), ", but must be one element");
  }
  value.shape.clear();
  value.strides.clear();
  return call.inputs[0].shape;
}

// ATen lines the weight up itself, but the dry run's small tensors would hide a wrong length.
at::DimVector prelu_shape(Call& call) {
  const at::DimVector& shape = call.inputs[0].shape;
  const int64_t channels = shape.size() > 1 ? shape[1] : 1;
  const int64_t weights = c10::multiply_integers(call.inputs[1].shape);
  if (weights != 1 && weights != channels) {
    refuse("weight has ", weights, " elements, but self has ", channels, " channels");
  }
  return shape;
}

at::DimVector scale_shape(Call& call) {
  const int64_t rank = std::ssize(call.inputs[0].shape);
  const int64_t axis = call.values[3].scalar->toLong();
  if (axis < -rank || axis >= rank) refuse("axis is ", axis, ", but x has rank ", rank);
  const auto from_axis = static_cast<size_t>(axis < 0 ? -axis : rank - axis);
  for (Input& input : std::span(call.inputs).subspan(1)) {
    if (input.shape.size() > from_axis) {
      refuse(input.tensor.name, " has rank ", input.shape.size(), ", but x has only ", from_axis,
             " dimensions from axis ", axis, " on");
    }
    input.shape.resize(from_axis, 1);
    input.strides.resize(from_axis, 1);
  }
  return broadcast_shape(call);
}

void require_rank(const Value& tensor, size_t rank) {
  if (tensor.is_null || tensor.shape.size() == rank) return;
  refuse(tensor.name, " has rank ", tensor.shape.size(), ", but must have rank ", rank);
}

void require_shape(const Value& tensor, at::IntArrayRef shape) {
  if (tensor.is_null || tensor.shape == shape) return;
  refuse(tensor.name, " has shape ", format_dims(tensor.shape), ", but must have shape ",
         format_dims(shape));
}

void require_broadcast_to(const Value& tensor, at::IntArrayRef shape) {
  if (tensor.is_null || at::is_expandable_to(tensor.shape, shape)) return;
  refuse(tensor.name, " has shape ", format_dims(tensor.shape), ", which does not broadcast to ",
         format_dims(shape));
}

at::IntArrayRef common_shape(const Value& first, const Value& second) {
  require_shape(second, first.shape);
  return first.shape;
}

}  // namespace aclnn::pytorch
