#include "golden/formula/functions.h"

#include <array>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "base/vectorize.h"
#include "golden/arithmetic.h"

namespace opgauge {
namespace {

// The commonest functions have forms in double that can be vectorised, unlike the C library's.

// The product's rounding costs most at the ends of the range: 2^-43 at x = 709.
double exponential(double x) { return two_to_the(x * std::numbers::log2e); }
long double exponential(long double x) { return std::exp(x); }

double power_of_two(double x) { return two_to_the(x); }
long double power_of_two(long double x) { return std::exp2(x); }

// Below 2^-7 the series leaves out under 2^-47. Above, the difference loses at most 7 bits.
double exponential_less_one(double x) {
  constexpr std::array kTerms = {1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040};
  const double series = x * polynomial(kTerms, x);
  const double difference = exponential(x) - 1;
  return std::abs(x) < 0x1p-7 ? series : difference;
}
long double exponential_less_one(long double x) { return std::expm1(x); }

// With m = expm1(-2|x|), tanh |x| is -m / (m + 2), in which nothing overflows or cancels.
OPGAUGE_VECTORIZE void hyperbolic_tangents(std::span<const double> x, double* __restrict results) {
  for (size_t i = 0; i < x.size(); ++i) results[i] = exponential_less_one(-2 * std::abs(x[i]));
  for (size_t i = 0; i < x.size(); ++i)
    results[i] = std::copysign(results[i] / (results[i] + 2), x[i]);
}
void hyperbolic_tangents(std::span<const long double> x, long double* results) {
  for (size_t i = 0; i < x.size(); ++i) results[i] = std::tanh(x[i]);
}

// IEEE 754 gives each zero the sign of x.
template <class Real>
Real sine_of_pi_times(Real x) {
  const Real sine = Reduced(x).sin_pi();
  return sine == 0 ? std::copysign(sine, x) : sine;
}

// Boost would throw at a pole or outside a domain.
using Quiet = boost::math::policies::policy<
    boost::math::policies::domain_error<boost::math::policies::ignore_error>,
    boost::math::policies::pole_error<boost::math::policies::ignore_error>,
    boost::math::policies::overflow_error<boost::math::policies::ignore_error>>;

long double inverse_erf(long double x) {
  if (!(std::abs(x) < 1)) return std::abs(x) == 1 ? x * HUGE_VALL : NAN;
  return x == 0 ? x : boost::math::erf_inv(x, Quiet());
}

long double digamma(long double x) {
  if (x == 0) return -1 / x;
  if (!(x > 0) && !(x > std::floor(x))) return NAN;
  return std::isinf(x) ? x : boost::math::digamma(x, Quiet());
}

// std::lgamma writes the sign to a global.
long double log_gamma(long double x) {
  int sign = 0;
  return lgammal_r(x, &sign);
}

template <class Real, class Function>
OPGAUGE_VECTORIZE void map_vectorised(std::span<const Real> values, Real* __restrict results,
                                      Function f) {
  for (size_t i = 0; i < values.size(); ++i) results[i] = f(values[i]);
}

template <class Real>
Real (*library_function(Primitive primitive))(Real) {
  using enum Primitive;
  // clang-format off
  switch (primitive) {
    case kCbrt: return [](Real x) { return std::cbrt(x); };
    case kLog: return [](Real x) { return std::log(x); };
    case kLog2: return [](Real x) { return std::log2(x); };
    case kLog10: return [](Real x) { return std::log10(x); };
    case kLog1p: return [](Real x) { return std::log1p(x); };
    case kSin: return [](Real x) { return std::sin(x); };
    case kCos: return [](Real x) { return std::cos(x); };
    case kTan: return [](Real x) { return std::tan(x); };
    case kAsin: return [](Real x) { return std::asin(x); };
    case kAcos: return [](Real x) { return std::acos(x); };
    case kAtan: return [](Real x) { return std::atan(x); };
    case kSinh: return [](Real x) { return std::sinh(x); };
    case kCosh: return [](Real x) { return std::cosh(x); };
    case kAsinh: return [](Real x) { return std::asinh(x); };
    case kAcosh: return [](Real x) { return std::acosh(x); };
    case kAtanh: return [](Real x) { return std::atanh(x); };
    case kErf: return [](Real x) { return std::erf(x); };
    case kErfc: return [](Real x) { return std::erfc(x); };
    case kErfinv: return [](Real x) { return static_cast<Real>(inverse_erf(x)); };
    case kLgamma: return [](Real x) { return static_cast<Real>(log_gamma(x)); };
    case kDigamma: return [](Real x) { return static_cast<Real>(digamma(x)); };
    default: throw std::logic_error("this is no function of one operand");
  }
  // clang-format on
}

}  // namespace

template <class Real>
void apply_function(Primitive primitive, std::span<const Real> values, Real* results) {
  const auto map = [&](auto f) { map_vectorised(values, results, f); };
  if (primitive == Primitive::kSqrt) return map([](Real x) { return std::sqrt(x); });
  if (primitive == Primitive::kExp) return map([](Real x) { return exponential(x); });
  if (primitive == Primitive::kExp2) return map([](Real x) { return power_of_two(x); });
  if (primitive == Primitive::kExpm1) return map([](Real x) { return exponential_less_one(x); });
  if (primitive == Primitive::kTanh) return hyperbolic_tangents(values, results);
  if (primitive == Primitive::kSinPi) return map([](Real x) { return sine_of_pi_times(x); });
  std::ranges::transform(values, results, library_function<Real>(primitive));
}

template void apply_function(Primitive, std::span<const double>, double*);
template void apply_function(Primitive, std::span<const long double>, long double*);

}  // namespace opgauge
