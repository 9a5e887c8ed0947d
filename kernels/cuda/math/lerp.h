// self + weight * (end - self). Finite inputs give the bits of self at weight 0 or when the two are
// equal, and those of end at weight 1.
#pragma once

#include <cmath>

#include "common/pair.h"

namespace aclnn::cuda {

// For arguments that fit fp32, so nothing overflows. The difference is carried exactly, so the
// result is within 2 ULP of fp64 however much cancels.
ACLNN_OUTLINE double wide_lerp(double self, double end, double weight) {
  const Pair difference = exact_sum(end, -self);
  const double rough = std::fma(weight, difference.high, self);
  // Strictly between the ends, an infinite one decides. The formula would subtract it from itself.
  if (!std::isfinite(rough)) return weight > 0 && weight < 1 ? self + end : rough;
  if (weight == 1) return end;
  const double result = std::fma(weight, difference.low, rough);
  return result == self ? self : result;  // keeps the sign of a zero
}

// The subtraction costs under 1 ULP of weight * (end - self), and the last rounding half an ULP of
// the result.
ACLNN_INLINE float lerp(float self, float end, float weight) {
  constexpr float kNearOverflow = 0x1.fp127F;  // from here, fp32 cannot tell what overflows
  const float result = std::fma(weight, end - self, self);
  const float unless_at_end = result == self ? self : result;
  const float usual = weight == 1 ? end : unless_at_end;
  if (std::abs(result) < kNearOverflow) return usual;
  return static_cast<float>(wide_lerp(self, end, weight));
}

}  // namespace aclnn::cuda
