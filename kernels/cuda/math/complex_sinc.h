// sinc(x + iy) = (sin(pi x) cosh(pi y) + i cos(pi x) sinh(pi y)) / (pi (x + iy)).
//
// Powers of two are kept apart until the end, so a part overflows or underflows only when its true
// value does. The algebra is in pairs, which leaves only the error of the series.
#pragma once

#include <cmath>
#include <limits>
#include <numbers>

#include "common/pair.h"
#include "cuda/math/sinc.h"

namespace aclnn::cuda {

// sin(pi t) / pi and cos(pi t), or their hyperbolic kin, times 2^-exponent. The sine is also times
// kLift, which keeps the pair's low half exact for a subnormal t.
struct SineAndCosine {
  static constexpr int kLiftExponent = 600;
  static constexpr double kLift = 0x1p600;

  Pair sine;
  Pair cosine;
  int exponent = 0;
};

ACLNN_INLINE Pair pi_times(Pair t) { return Pair{std::numbers::pi, 0x1.1a62633145c07p-53} * t; }

ACLNN_INLINE Pair over_pi(Pair t) { return Pair{std::numbers::inv_pi, -0x1.6b01ec5417056p-56} * t; }

// sin(pi t) / pi where `sign` is 1 and sinh(pi t) / pi where it is -1, for |t| <= 1/2.
ACLNN_INLINE Pair small_sine(double t, double sign, double scale = 1) {
  const Pair square = exact_product(sign * t, t);
  return Pair{t * scale} * (Pair{1} + square * Pair{sinc_series<10>(square.high)});
}

ACLNN_INLINE Pair small_cosine(double t, double sign) {
  const Pair half = pi_times(small_sine(t / 2, sign));
  return Pair{1} - Pair{2 * sign} * half * half;
}

ACLNN_INLINE SineAndCosine circular(double x) {
  // Whole turns go first, or a huge x would lose its parity.
  const auto [magnitude, rest, odd] = reduce(x - 2 * std::trunc(x / 2));
  const double distance = std::abs(rest);
  // The second form has an exact zero at one half.
  const Pair cosine =
      distance < 0.25 ? small_cosine(distance, 1) : pi_times(small_sine(0.5 - distance, 1));
  return {small_sine(x < 0 ? -rest : rest, 1, SineAndCosine::kLift), odd ? -cosine : cosine};
}

ACLNN_INLINE SineAndCosine hyperbolic(double y) {
  if (std::abs(y) <= 0.25) return {small_sine(y, -1, SineAndCosine::kLift), small_cosine(y, -1)};
  // Times the smallest factor that two doubles can make, e^(1000 pi) still overflows.
  const double magnitude = std::fmin(std::abs(y), 1000.0);
  constexpr Pair kDoubling = {0x1.c3dc98f7e969cp-3, -0x1.1349f7a7d1aa0p-57};  // ln(2) / pi
  const double doublings = std::rint(magnitude * (1 / kDoubling.high));
  const double rest = (Pair{magnitude} - Pair{doublings} * kDoubling).high;
  const int exponent = static_cast<int>(doublings);
  const Pair even = small_cosine(rest, -1);
  const Pair odd = pi_times(small_sine(rest, -1));
  const Pair growth = even + odd;
  const Pair decay = (even - odd) * Pair{std::ldexp(1.0, -2 * exponent)};
  const Pair lift = {std::copysign(SineAndCosine::kLift, y)};
  return {over_pi(growth - decay) * lift, growth + decay, exponent - 1};
}

// Over 1.5e6 random inputs, the largest error is 1.15 ULP of the modulus, at
// 0x1.fa31446d15b48p-2 + 0x1.86aa8c5fb355ep-1 i.
ACLNN_OUTLINE Complex<double> sinc(Complex<double> z) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  if (!std::isfinite(z.real) || !std::isfinite(z.imag)) return {kNan, kNan};
  if (z.real == 0 && z.imag == 0) return {1, 0};
  const SineAndCosine turn = circular(z.real);
  const SineAndCosine stretch = hyperbolic(z.imag);
  const Pair real = turn.sine * stretch.cosine;
  const Pair imag = turn.cosine * stretch.sine;

  // With the larger part near 2^200, no product below overflows and none that matters underflows.
  const int shift = 200 - std::ilogb(std::fmax(std::abs(z.real), std::abs(z.imag)));
  const Pair x = {std::ldexp(z.real, shift)};
  const Pair y = {std::ldexp(z.imag, shift)};
  const Pair norm = x * x + y * y;
  const int exponent = stretch.exponent + shift - SineAndCosine::kLiftExponent;
  return {std::ldexp(quotient(real * x + imag * y, norm), exponent),
          std::ldexp(quotient(imag * x - real * y, norm), exponent)};
}

}  // namespace aclnn::cuda
