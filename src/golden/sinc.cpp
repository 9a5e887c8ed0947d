// Sinc is 1 at 0, and elsewhere sin(pi x) / (pi x).
#include <algorithm>

#include "golden/arithmetic.h"
#include "golden/model.h"
#include "golden/sinc_with_tail.h"
#include "ops/contract.h"

namespace opgauge {
namespace {

using enum DType;

// The error is within 4 ULP of Real. The result is NaN at 0, and where x is not finite.
template <class Real>
Real sinc(Real x) {
  return Reduced(x).sin_pi() / (kPi<Real> * x);
}

// Past this |y|, sinc overflows every output type whatever x is, and Real still holds it.
template <class Real>
constexpr Real kLargestImaginary = sizeof(Real) > sizeof(double) ? 1000 : 100;

// The error is within 16 ULP of Real in modulus, for |y| <= kLargestImaginary. Beyond that, only
// the direction is right.
template <class Real>
Value<Real> sinc(Value<Real> z) {
  if (z.imag() == 0) return sinc(z.real());
  const Real y = std::clamp(z.imag(), -kLargestImaginary<Real>, kLargestImaginary<Real>);
  // exp magnifies the rounding error of pi * y by pi * y, so that error is carried along.
  const Real t = kPi<Real> * y;
  const Real pi_tail = std::sin(kPi<Real>);
  const Real t_tail = std::fma(kPi<Real>, y, -t) + pi_tail * y;
  const Real sinh = std::sinh(t);
  const Real cosh = std::cosh(t);
  const Reduced x(z.real());
  const Value<Real> numerator(x.sin_pi() * (cosh + t_tail * sinh),
                              x.cos_pi() * (sinh + t_tail * cosh));
  return numerator * std::conj(z) / (kPi<Real> * (z.real() * z.real() + z.imag() * z.imag()));
}

DType compute_dtype(DType self) { return is_integral(self) ? kFp32 : self; }

template <bool kComplex, bool kTails = false>
class SincModel {
 public:
  static constexpr bool kHasTails = kTails;

  // The library's sine is promised for angles up to `largest_angle`.
  SincModel(const Case& test_case, StepPrecision steps, double largest_angle = HUGE_VAL)
      : arithmetic_(steps, compute_dtype(test_case["self"].dtype), test_case.first_output().dtype),
        in_(arithmetic_.working()),
        // Pi and the product are rounded, and so is an integer x.
        angle_error_((is_integral(test_case["self"].dtype) ? 3.01 : 2.01) * in_.epsilon / 2),
        largest_angle_(largest_angle),
        largest_complex_(2.0L * larger(in_.max, format_of(test_case.first_output().dtype).max)),
        strict_(compute_dtype(test_case["self"].dtype), test_case.first_output().dtype,
                kComplex ? 8 : 4, 1) {}

  template <class Real>
  Expected<Real> operator()(const Element<Real>& element) const {
    const Value<Real> z = element.input(0);
    if constexpr (kComplex) {
      if (!std::isfinite(z.real()) || !std::isfinite(z.imag())) return {.value = {NAN, NAN}};
      if (z == Real(0)) return {.value = 1};
      const Value<Real> value = sinc(z);
      const Real size = std::abs(value);
      if (size > largest_complex_) return {value, strict_.at(size), strict_.at(size), kOverflows};
      return bounded(value, size, complex_formula_bound(z, size));
    } else {
      const Real x = z.real();
      const auto [value, tail] = real_sinc(x);
      const Real size = kTails ? size_with_tail(value, tail) : std::abs(value);
      const Real t = kPi<Real> * std::abs(x);
      const Expected<Real> expected = bounded<Real>(value, size, formula_bound(x, size));
      const bool is_exact = std::isnan(value);
      const Real reach = is_exact ? 0 : t * (1 + angle_error_);
      const bool is_unpromised = reach > largest_angle_;
      return {.value = x == 0 ? 1 : value,
              .strict = is_exact ? 0 : expected.strict,
              .formula = is_unpromised ? kUnjudged : (is_exact ? 0 : expected.formula),
              .traits = trait_if(reach >= in_.overflow_threshold<Real>(), kMayOverflow) |
                        trait_if(is_unpromised, kUnpromised),
              .tail = is_exact ? 0 : tail};
    }
  }

 private:
  template <class Real>
  static std::pair<Real, Real> real_sinc(Real x) {
    if constexpr (kTails && std::is_same_v<Real, double>) {
      const WithTail value = sinc_with_tail(x);
      return {value.head, value.tail};
    } else {
      return {sinc(x), 0};
    }
  }

  // `error` is the textbook's, before the result is rounded to the output's type.
  template <class Real>
  Expected<Real> bounded(Value<Real> value, Real size, Real error) const {
    const Real strict = size == 0 ? 0 : strict_.at(size);
    return {value, strict, arithmetic_.bound(size, error, strict)};
  }

  // Moving t by a share e of itself moves sin(t) / t by at most e * |cos t - sin(t) / t|, which is
  // at most e * min(t^2 / 3, 1.07), and never by more than 2 / t.
  template <class Real>
  Real formula_bound(Real x, Real size) const {
    const Real t = kPi<Real> * x;
    const Real moved =
        smaller(angle_error_ * t * t / 2, 1.1 * angle_error_, 2.1 / kPi<Real> / std::abs(x));
    const Real sine_error = kLibraryUlps * in_.epsilon * (size + moved);
    return moved + sine_error + in_.rounding_error(size + moved + sine_error);
  }

  // The same holds here, with |cos t| and |sin(t) / t| both at most cosh(Im t). A complex sine is
  // two library calls a part, and a complex division is good to 4 ULP.
  template <class Real>
  Real complex_formula_bound(Value<Real> z, Real size) const {
    const Real t = kPi<Real> * std::abs(z);
    const Real growth = std::cosh(kPi<Real> * z.imag() * (1 + angle_error_));
    // The division squares t, and multiplies the sine by it.
    if (2 * std::max(growth, t) * std::max<Real>(t, 1) >= in_.max || t * t * in_.max <= 4) {
      return kUnjudged;
    }
    const Real moved = growth * std::min(2 * angle_error_ * std::min<Real>(t * t, 1), 2.1 / t);
    return moved + (2 * kLibraryUlps + 4) * in_.epsilon * (size + moved);
  }

  Arithmetic arithmetic_;
  FloatFormat in_;
  double angle_error_;  // This is the relative error of t = pi * x.
  double largest_angle_;
  long double largest_complex_;  // Past this modulus, a part must overflow.
  UlpBound strict_;
};

struct IntegerInPlaceModel {
  template <class Real>
  Expected<Real> operator()(const Element<Real>& element) const {
    return {.value = element.input(0).real() == 0 ? Real(1) : Real(0)};
  }
};

}  // namespace

std::vector<ReferenceVariant> sinc_variants(const Case& test_case) {
  if (is_integral(test_case.first_output().dtype)) return {make_variant(IntegerInPlaceModel{})};
  using enum StepPrecision;
  if (kind_of(test_case["self"].dtype) == Kind::kComplex) {
    return {make_variant(SincModel<true>(test_case, kWide), SincModel<true>(test_case, kNative))};
  }
  if (test_case["self"].dtype == kFp64 && test_case.first_output().dtype == kFp64) {
    using Model = SincModel<false, true>;
    return {make_variant(Model(test_case, kWide))};
  }
  const SincModel<false> wide(test_case, kWide);
  std::vector<ReferenceVariant> result = {make_variant(wide, SincModel<false>(test_case, kNative))};
  // fp64 does not run on the vector cores.
  if (test_case["self"].dtype != kFp64) {
    result.push_back(make_variant(wide, SincModel<false>(test_case, kNative, 1e7),
                                  "its sine is promised only up to 1e7", has_a2_cores));
  }
  return result;
}

}  // namespace opgauge
