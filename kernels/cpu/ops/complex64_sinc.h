// A complex64 result needs no double-doubles, so this is common/complex_sinc.h in plain fp64 with
// short series, which is several times as fast. It has no branches, so that a loop vectorizes.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "api/element.h"
#include "common/taylor_series.h"

namespace aclnn::cpu {

// A suitable input is finite, and too near the real axis for either part of the result to overflow.
[[gnu::always_inline]] inline bool suits_fast_sinc(float x, float y) {
  const bool finite = std::abs(x) <= std::numeric_limits<float>::max();
  const bool near_axis = std::abs(y) <= 25;
  return finite && near_axis;
}

// This needs |r| <= 1/2. The relative error is largest at 1/2: 2^-30.4.
[[gnu::always_inline]] inline double sine_of_pi_times(double r) {
  const double angle = std::numbers::pi * r;
  return angle * taylor_series<7, 2>(-angle * angle);
}

// This needs 0 <= t < 700. The relative error is largest just past ln(2) / 2, and under 2^-30.
[[gnu::always_inline]] inline double fast_expm1(double t) {
  constexpr double kShift = 0x1p52 + 1023;  // It leaves a biased exponent in the lowest bits.
  const double shifted = t * std::numbers::log2e + kShift;
  const double rest = t - (shifted - kShift) * std::numbers::ln2;
  const auto power = std::bit_cast<double>(std::bit_cast<uint64_t>(shifted) << 52);
  return power * (rest * taylor_series<8, 1>(rest)) + (power - 1);
}

// The error is under 2^-28 of the modulus before the last rounding, so 0.57 ULP in all.
// It is largest where the errors of both series are.
[[gnu::always_inline]] inline void fast_sinc(double x, double y, Complex<float>& result) {
  const double nearest = std::rint(x);
  const double r = x - nearest;
  const double sign = nearest == 2 * std::rint(0.5 * nearest) ? 1 : -1;
  // With g = e^t - 1, sinh t = g (g + 2) / (2g + 2) and cosh t = (g g + 2g + 2) / (2g + 2).
  const double g = fast_expm1(std::numbers::pi * std::abs(y));
  const double divisor = 2 * g + 2;
  const double real = sine_of_pi_times(r) * (g * g + divisor);
  const double imag = sine_of_pi_times(0.5 - std::abs(r)) * std::copysign(g * (g + 2), y);
  const double norm = x * x + y * y;
  const double scale = sign / (std::numbers::pi * norm * divisor);
  const double result_real = (real * x + imag * y) * scale;
  const double result_imag = (imag * x - real * y) * scale;
  result.real = static_cast<float>(norm == 0 ? 1 : result_real);
  result.imag = static_cast<float>(norm == 0 ? 0 : result_imag);
}

}  // namespace aclnn::cpu
