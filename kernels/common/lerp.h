#pragma once

#include <cmath>
#include <limits>

#include "common/double_double.h"

namespace aclnn {

// From this magnitude up, fp32 cannot tell whether a lerp overflows, so lerp_in_fp64() decides.
constexpr float kLerpNearOverflow = 0x1.fp127F;

// This is self + weight * (end - self), for arguments that fit fp32. Both products are then exact
// and the error of their difference is recovered, so the relative error is under 2^-51 however much
// cancels. The code has no branches, so that a loop of it vectorizes.
ACLNN_ALWAYS_INLINE double lerp_in_fp64(double self, double end, double weight) {
  const DoubleDouble change = exact_sum(weight * end, -(weight * self));
  const bool finite = std::abs(change.high) <= std::numeric_limits<double>::max();
  const double usual = weight == 1 ? end : (self + change.high) + change.low;
  // Strictly between the ends, an infinite end decides. The formula would subtract it from itself.
  const bool is_between = (weight > 0) & (weight < 1);
  const double unbounded = is_between ? self + end : self + weight * (end - self);
  const double result = finite ? usual : unbounded;
  return result == self && weight != 1 ? self : result;  // This keeps the sign of a zero.
}

}  // namespace aclnn
