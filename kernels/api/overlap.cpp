#include "api/overlap.h"

#include <algorithm>
#include <cstdlib>

#include "api/dtype.h"

namespace aclnn {
namespace {

struct Axis {
  int64_t stride;
  int64_t last_index;
  int64_t reach_below;  // The axes with smaller strides can move this far together.
};

using Axes = std::array<Axis, kMaxRank>;

// Two indexes meet when their difference, times the strides, sums to zero. This picks the
// difference along `axis` and those below it so as to cancel `distance`, trying only steps that
// the axes below can make up for. Views whose axes nest leave one candidate for each.
bool can_cancel(const Axes& axes, int axis, int64_t distance, bool moved) {
  if (axis < 0) return moved && distance == 0;
  const auto [stride, last_index, reach_below] = axes[axis];
  distance = std::abs(distance);
  const int64_t lowest = moved ? std::max(-last_index, (distance - reach_below) / stride) : 0;
  const int64_t highest = std::min(last_index, (distance + reach_below) / stride);
  for (int64_t step = lowest; step <= highest; ++step) {
    if (can_cancel(axes, axis - 1, distance - step * stride, moved || step != 0)) return true;
  }
  return false;
}

}  // namespace

bool output_overlaps_itself(const Plan& plan) {
  if (plan.rank == 1) return plan.elements > 1 && plan.out.strides[0] == 0;
  Axes axes{};
  for (int dim = 0; dim < plan.rank; ++dim) {
    const int64_t stride = plan.out.strides[dim];
    int place = dim;  // The axes are kept in order of rising stride.
    for (; place > 0 && axes[place - 1].stride > stride; --place) axes[place] = axes[place - 1];
    axes[place] = {.stride = stride, .last_index = plan.shape[dim] - 1, .reach_below = 0};
  }
  int64_t reach = 0;
  for (int axis = 0; axis < plan.rank; ++axis) {
    axes[axis].reach_below = reach;
    reach += axes[axis].stride * axes[axis].last_index;
  }
  if (axes[0].stride == 0 || plan.elements > reach + 1) return true;
  return can_cancel(axes, plan.rank - 1, 0, false);
}

int64_t span_bytes(const Plan& plan, const Operand& operand) {
  int64_t last = 0;
  for (int dim = 0; dim < plan.rank; ++dim) last += (plan.shape[dim] - 1) * operand.strides[dim];
  return (last + 1) * size_of(operand.dtype);
}

bool output_clobbers(const Plan& plan, const Operand& input) {
  const auto in = reinterpret_cast<uintptr_t>(input.data);
  const auto out = reinterpret_cast<uintptr_t>(plan.out.data);
  if (in < out) return out < in + span_bytes(plan, input);
  if (in > out) return in < out + span_bytes(plan, plan.out);
  return size_of(input.dtype) != size_of(plan.out.dtype) ||
         !std::equal(input.strides.begin(), input.strides.begin() + plan.rank,
                     plan.out.strides.begin());
}

}  // namespace aclnn
