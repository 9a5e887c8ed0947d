// A lerp is self + weight * (end - self). Finite inputs give the bits of self at weight 0 or when
// the two are equal, and those of end at weight 1.
//
// The CPU library has its own fp32 lerp, which tests whole vectors for overflow at once.
#pragma once

#include <cmath>

#include "common/lerp.h"

namespace aclnn::cuda {

// This is not inlined, since it is rare and would be copied for each element of a pack.
ACLNN_NOINLINE float lerp_near_overflow(float self, float end, float weight) {
  return static_cast<float>(lerp_in_fp64(self, end, weight));
}

// The subtraction costs under 1 ULP of weight * (end - self), and the last rounding half an ULP of
// the result.
ACLNN_INLINE float lerp(float self, float end, float weight) {
  const float result = std::fma(weight, end - self, self);
  const float unless_at_end = result == self ? self : result;
  const float usual = weight == 1 ? end : unless_at_end;
  if (std::abs(result) < kLerpNearOverflow) return usual;
  return lerp_near_overflow(self, end, weight);
}

}  // namespace aclnn::cuda
