// The algebra is in long double, whose range holds every intermediate, so a part overflows only
// when its true value does. The transcendental functions are the much faster double ones, with a
// first-order correction for the rounding of their argument.
//
// The largest error over 2^21 random inputs with parts up to 220 is 2.06 ULP of the modulus, at
// (-0x1.34d7e5f22714dp+4, -0x1.a4aa6d0769228p+7).
#include "cpu/ops/complex_sinc.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace aclnn::cpu {
namespace {

using Wide = long double;
static_assert(std::numeric_limits<Wide>::digits >= 64);

constexpr Wide kPi = std::numbers::pi_v<Wide>;

struct SineAndCosine {
  Wide sine;
  Wide cosine;
};

// Reduces by quarter turns, so that the zeros of both are exact.
SineAndCosine circular_of_pi_times(double x) {
  if (std::abs(x) >= 0x1p53) return {.sine = 0, .cosine = 1};
  const int64_t quarters = std::llrint(2 * x);
  const Wide angle = kPi * (x - 0.5 * static_cast<double>(quarters));
  const auto rounded = static_cast<double>(angle);
  const Wide rest = angle - rounded;
  const Wide rounded_sine = std::sin(rounded);
  const Wide rounded_cosine = std::cos(rounded);
  const Wide sine = rounded_sine + rest * rounded_cosine;
  const Wide cosine = rounded_cosine - rest * rounded_sine;
  const Wide sign = (quarters & 2) == 0 ? 1 : -1;
  if ((quarters & 1) == 0) return {.sine = sign * sine, .cosine = sign * cosine};
  return {.sine = sign * cosine, .cosine = -sign * sine};
}

Wide exp_minus_one(Wide t) {
  constexpr Wide kDoubleLimit = 700;
  // Times the smallest factor that two doubles can make, e^5000 still overflows a double.
  constexpr Wide kAlwaysOverflows = 5000;
  if (t > kDoubleLimit) return std::exp(std::min(t, kAlwaysOverflows));
  const auto rounded = static_cast<double>(t);
  const Wide result = rounded < 1 ? std::expm1(rounded) : Wide{std::exp(rounded)} - 1;
  return result + (result + 1) * (t - rounded);
}

SineAndCosine hyperbolic_of_pi_times(double y) {
  const Wide growth = exp_minus_one(kPi * std::abs(y));
  const Wide decay = 1 / (growth + 1);
  const Wide sine = (growth + growth * decay) / 2;
  return {.sine = y < 0 ? -sine : sine, .cosine = sine + decay};
}

}  // namespace

Complex<double> complex_sinc(Complex<double> z) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  if (!std::isfinite(z.real) || !std::isfinite(z.imag)) return {kNan, kNan};
  if (z.real == 0 && z.imag == 0) return {1, 0};
  const SineAndCosine circular = circular_of_pi_times(z.real);
  const SineAndCosine hyperbolic = hyperbolic_of_pi_times(z.imag);
  const Wide real = circular.sine * hyperbolic.cosine;
  const Wide imag = circular.cosine * hyperbolic.sine;
  const Wide x = z.real;
  const Wide y = z.imag;
  const Wide scale = 1 / (kPi * (x * x + y * y));
  return {static_cast<double>((real * x + imag * y) * scale),
          static_cast<double>((imag * x - real * y) * scale)};
}

}  // namespace aclnn::cpu
