#include "api/job.h"

#include <algorithm>
#include <span>

#include "api/overlap.h"

namespace aclnn {
namespace {

using Tensors = std::span<const TensorArgument>;

std::string describe_shapes(Tensors tensors) {
  std::string text;
  for (const TensorArgument& tensor : tensors) {
    if (!text.empty()) text += " and ";
    text.append(tensor.name).append(" ").append(format_dims(tensor->shape));
  }
  return text;
}

void require_broadcast_shape(Tensors inputs, TensorArgument out) {
  Dims padded;  // Shapes are aligned at the last dimension.
  padded.fill(1);
  size_t rank = 0;
  for (const TensorArgument& input : inputs) {
    rank = std::max(rank, input->shape.size());
    size_t dim = kMaxRank - input->shape.size();
    for (const int64_t size : input->shape) {
      int64_t& common = padded[dim++];
      if (common == 1) common = size;
      if (size != 1 && size != common) refuse(describe_shapes(inputs), " do not broadcast");
    }
  }
  const auto shape = std::span(padded).last(rank);
  if (!std::ranges::equal(shape, out->shape)) {
    refuse(out.name, " has shape ", format_dims(out->shape), ", but the result of ",
           describe_shapes(inputs), " has shape ", format_dims(shape));
  }
}

// This is the stride with which `tensor` follows dimension `dim` of `out`.
int64_t stride_along(TensorArgument tensor, TensorArgument out, size_t dim) {
  const size_t missing = out->shape.size() - tensor->shape.size();
  if (dim < missing || tensor->shape[dim - missing] == 1) return 0;
  return tensor->strides[dim - missing];
}

// A dimension of `out` becomes the plan's innermost. It merges with the one before if every operand
// steps through the two as through one.
void append_dimension(Job& job, size_t dim) {
  Plan& plan = job.plan;
  const int64_t size = job.out->shape[dim];
  const auto for_each_operand = [&](auto action) {
    action(plan.out.strides, job.out->strides[dim]);
    for (int i = 0; i < plan.input_count; ++i) {
      action(plan.inputs[i].strides, stride_along(job.inputs[i], job.out, dim));
    }
  };
  bool merges = plan.rank > 0;
  for_each_operand([&](const Dims& strides, int64_t stride) {
    merges = merges && strides[plan.rank - 1] == stride * size;
  });
  if (!merges) plan.shape[plan.rank++] = 1;
  plan.shape[plan.rank - 1] *= size;
  for_each_operand([&](Dims& strides, int64_t stride) { strides[plan.rank - 1] = stride; });
}

// This is the usual case, which needs no sorting or merging.
bool is_one_row(Tensors inputs, TensorArgument out) {
  int64_t stride = 1;
  for (size_t dim = out->shape.size(); dim-- > 0;) {
    const auto matches = [&](TensorArgument tensor) {
      return tensor->shape.size() == out->shape.size() && tensor->shape[dim] == out->shape[dim] &&
             tensor->strides[dim] == stride;
    };
    if (!matches(out) || !std::ranges::all_of(inputs, matches)) return false;
    stride *= out->shape[dim];
  }
  return !out->shape.empty();
}

void lay_out(Job& job) {
  std::array<size_t, kMaxRank> order{};
  size_t count = 0;
  for (size_t dim = 0; dim < job.out->shape.size(); ++dim) {
    if (job.out->shape[dim] == 1) continue;
    size_t place = count++;
    const bool may_reorder = job.plan.input_count > 0;
    while (may_reorder && place > 0 && job.out->strides[order[place - 1]] < job.out->strides[dim]) {
      order[place] = order[place - 1];
      --place;
    }
    order[place] = dim;
  }
  for (const size_t dim : std::span(order).first(count)) append_dimension(job, dim);
}

}  // namespace

Job make_job(Op op, aclDataType common, std::initializer_list<TensorArgument> inputs,
             TensorArgument out) {
  Job job;
  Plan& plan = job.plan;
  plan.op = op;
  plan.common = common;
  for (const TensorArgument& input : inputs) {
    require_valid_view(input);
    job.inputs[plan.input_count] = input;
    plan.inputs[plan.input_count++].dtype = input->dtype;
  }
  job.out = out;
  plan.out.dtype = out->dtype;
  plan.elements = require_valid_view(out);
  const bool one_row = plan.elements > 0 && is_one_row(inputs, out);
  if (!one_row && plan.input_count > 0) require_broadcast_shape(inputs, out);

  if (one_row || plan.elements <= 1) {
    plan.rank = 1;
    plan.shape[0] = plan.elements;
    plan.out.strides[0] = 1;
    for (Operand& input : plan.inputs) input.strides[0] = 1;
    return job;
  }
  lay_out(job);
  if (output_overlaps_itself(plan)) {
    refuse(out.name, " overlaps itself, with shape ", format_dims(out->shape), " and strides ",
           format_dims(out->strides));
  }
  return job;
}

void require_valid_output(TensorArgument out) { make_job({}, out->dtype, {}, out); }

}  // namespace aclnn
