// sinc(x + iy) = (sin(pi x) cosh(pi y) + i cos(pi x) sinh(pi y)) / (pi (x + iy)).
//
// Powers of two are kept apart until the end, so a part overflows or underflows only when its true
// value does. The algebra is in double-doubles, which leaves only the error of the series. The code
// has no branches or calls, and holds its integers in doubles, so that a loop of it vectorizes.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "api/element.h"
#include "common/double_double.h"
#include "common/taylor_series.h"

namespace aclnn {
namespace complex_sinc_detail {

// Angles, sines and cosines are held times kScale, so that those of a subnormal lose no bits.
constexpr double kScaleExponent = 200;
constexpr double kScale = 0x1p200;

// The true values are these times 2^exponent / kScale.
struct SineAndCosine {
  DoubleDouble sine;
  DoubleDouble cosine;
  double exponent = 0;
};

ACLNN_ALWAYS_INLINE double at_most(double value, double limit) {
  return value < limit ? value : limit;
}
ACLNN_ALWAYS_INLINE double at_least(double value, double limit) {
  return value > limit ? value : limit;
}

ACLNN_ALWAYS_INLINE DoubleDouble select(bool condition, DoubleDouble a, DoubleDouble b) {
  return {condition ? a.high : b.high, condition ? a.low : b.low};
}

// The magnitude of `value` must be under 2^51.
ACLNN_ALWAYS_INLINE double nearest_integer(double value) { return (value + 0x1.8p52) - 0x1.8p52; }

// The exponent must be an integer from -1022 to 1023.
ACLNN_ALWAYS_INLINE double power_of_two(double exponent) {
  return std::bit_cast<double>(std::bit_cast<uint64_t>(exponent + (0x1p52 + 1023)) << 52);
}

// This is std::ilogb of a positive number, except that every subnormal gives -1023.
ACLNN_ALWAYS_INLINE double exponent_of(double value) {
  const uint64_t biased = std::bit_cast<uint64_t>(value) >> 52;
  return std::bit_cast<double>(biased | std::bit_cast<uint64_t>(0x1p52)) - (0x1p52 + 1023);
}

// This is std::ldexp for an exponent from -2044 to 2046. A larger one counts as 2046.
ACLNN_ALWAYS_INLINE double scale_by(double value, double exponent) {
  const double most = at_least(at_most(exponent, 1023), -1022);
  return value * power_of_two(at_most(exponent - most, 1023)) * power_of_two(most);
}

ACLNN_ALWAYS_INLINE DoubleDouble pi_times(DoubleDouble t) {
  return DoubleDouble{std::numbers::pi, 0x1.1a62633145c07p-53} * t;
}

// The true angle must be at most pi / 4, where the series leave out less than 2^-57.
ACLNN_ALWAYS_INLINE SineAndCosine sin_and_cos(DoubleDouble angle) {
  const DoubleDouble square = times_power_of_two(angle * angle, -1 / (kScale * kScale));
  const double t = square.rounded();
  const double sine_rest = angle.rounded() * t * taylor_series<8, 2, 3>(t);
  const DoubleDouble parabola = ordered_sum(1, square.high / 2);
  const double cosine_rest = (parabola.low + square.low / 2) + t * t * taylor_series<7, 2, 4>(t);
  return {ordered_sum(angle.high, angle.low + sine_rest),
          times_power_of_two(ordered_sum(parabola.high, cosine_rest), kScale)};
}

// The true angle must be at most ln(2) / 2, where the series leave out less than 2^-57.
ACLNN_ALWAYS_INLINE SineAndCosine sinh_and_cosh(DoubleDouble angle) {
  const double rounded = angle.rounded();
  const double t = rounded * rounded * (1 / (kScale * kScale));
  return {ordered_sum(angle.high, angle.low + rounded * t * taylor_series<6, 2, 3>(t)),
          ordered_sum(kScale, kScale * t * taylor_series<6, 2, 2>(t))};
}

// The argument is reduced by quarter turns, so the zeros of both functions are exact.
ACLNN_ALWAYS_INLINE SineAndCosine sin_and_cos_of_pi_times(double x) {
  const double evens_only = std::copysign(0x1p53, x);  // From here on, every double is even.
  const double wrapped = std::abs(x) < 0x1p53 ? x - ((x + evens_only) - evens_only) : 0;
  const double quarter_turns = nearest_integer(2 * wrapped);  // It is from -2 to 2.
  const SineAndCosine rest = sin_and_cos(pi_times({(wrapped - quarter_turns / 2) * kScale}));
  const bool is_odd = std::abs(quarter_turns) == 1;
  const double sign = std::abs(quarter_turns - 0.5) < 1 ? 1 : -1;
  return {times_power_of_two(select(is_odd, rest.cosine, rest.sine), sign),
          times_power_of_two(select(is_odd, -rest.sine, rest.cosine), sign)};
}

// With pi |y| = n ln(2) + rest, e^(pi |y|) is 2^n (cosh(rest) + sinh(rest)).
ACLNN_ALWAYS_INLINE SineAndCosine sinh_and_cosh_of_pi_times(double y) {
  // e^(1000 pi) overflows even when multiplied by the smallest factor that two doubles can make.
  const double magnitude = at_most(std::abs(y), 1000);
  const double n = nearest_integer(magnitude * (std::numbers::pi / std::numbers::ln2));
  // The high part of ln(2) / pi has 40 bits, so its product with n is exact.
  const DoubleDouble reduced = {magnitude - n * 0x1.c3dc98f7e8p-3, -n * 0x1.69bbb2d82160cp-43};
  const SineAndCosine rest = sinh_and_cosh(pi_times(times_power_of_two(reduced, kScale)));
  const DoubleDouble growth = rest.cosine + rest.sine;
  const DoubleDouble decay =
      times_power_of_two(rest.cosine - rest.sine, power_of_two(-2 * at_most(n, 64)));
  // Near zero, the difference would cancel.
  const DoubleDouble sine = select(n == 0, times_power_of_two(rest.sine, 2), growth - decay);
  return {times_power_of_two(sine, std::copysign(1.0, y)), growth + decay, n - 1};
}

}  // namespace complex_sinc_detail

// Over 3.2e7 random inputs, the largest error is 0.90 ULP of the modulus, at
// 0x1.e104238d588ap+1 + 0x1.fce752524224p-6 i.
ACLNN_ALWAYS_INLINE Complex<double> complex_sinc(double z_real, double z_imag) {
  using namespace complex_sinc_detail;
  const SineAndCosine circular = sin_and_cos_of_pi_times(z_real);
  const SineAndCosine hyperbolic = sinh_and_cosh_of_pi_times(z_imag);
  const DoubleDouble sine_real = circular.sine * hyperbolic.cosine;
  const DoubleDouble sine_imag = circular.cosine * hyperbolic.sine;

  // With the larger part near 2^200, no product below overflows and none that matters underflows.
  const double larger = at_least(std::abs(z_real), std::abs(z_imag));
  const double shift = 200 - exponent_of(larger);
  const DoubleDouble x = {scale_by(z_real, shift)};
  const DoubleDouble y = {scale_by(z_imag, shift)};
  const DoubleDouble divisor = pi_times(x * x + y * y);
  const double exponent = hyperbolic.exponent + shift - 2 * kScaleExponent;
  const double real = scale_by(rounded_quotient(sine_real * x + sine_imag * y, divisor), exponent);
  const double imag = scale_by(rounded_quotient(sine_imag * x - sine_real * y, divisor), exponent);

  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  const bool is_finite = z_real * 0 + z_imag * 0 == 0;
  const double finite_real = larger == 0 ? 1 : real;
  const double finite_imag = larger == 0 ? 0 : imag;
  return {is_finite ? finite_real : kNan, is_finite ? finite_imag : kNan};
}

}  // namespace aclnn
