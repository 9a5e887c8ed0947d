// Sinc: 1 at 0, else sin(pi x) / (pi x).
#include <algorithm>
#include <numbers>

#include "golden/arithmetic.h"
#include "golden/model.h"
#include "golden/polynomial.h"
#include "ops/case.h"

namespace opgauge {
namespace {

using enum DType;

template <class Real>
constexpr Real kPi = std::numbers::pi_v<Real>;

// sin t for |t| <= pi / 2. In double, by the Taylor series, whose first omitted term is under
// 2^-59: unlike the C library's, it can be vectorised.
double sine(double t) {
  constexpr auto kInverseFactorials = [] {
    std::array<double, 11> terms{};  // of 1, 3, ... 21
    double term = 1;
    for (size_t k = 0; k < terms.size(); ++k) {
      terms[k] = term;
      term /= static_cast<double>((2 * k + 2) * (2 * k + 3));
    }
    return terms;
  }();
  return t * polynomial(kInverseFactorials, -t * t);
}
long double sine(long double t) { return std::sin(t); }

// x = whole + rest with |rest| <= 0.5, exactly; `sign` is cos(pi * whole).
template <class Real>
struct Reduced {
  Real rest;
  Real sign;

  explicit Reduced(Real x) {
    const Real whole = std::rint(x);
    rest = x - whole;
    sign = 1 - 2 * std::abs(whole - 2 * std::rint(whole / 2));
  }
  Real sin_pi() const { return sign * sine(kPi<Real> * rest); }
  // As a sine, so that it keeps its relative accuracy near its zeros.
  Real cos_pi() const { return sign * sine(kPi<Real> * (Real(0.5) - std::abs(rest))); }
};

// Within 4 ULP of Real for real x; NaN at 0, and where x is not finite.
template <class Real>
Real sinc(Real x) {
  return Reduced(x).sin_pi() / (kPi<Real> * x);
}

// Past this |y|, sinc overflows every output type whatever x is, and Real still holds it.
template <class Real>
constexpr Real kLargestImaginary = sizeof(Real) > sizeof(double) ? 1000 : 100;

// Within 16 ULP of Real in modulus, for |y| <= kLargestImaginary. Beyond, only the direction is
// right.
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

DType compute_dtype(DType self, Number /*value*/ = 0) { return is_integral(self) ? kFp32 : self; }

template <bool kComplex>
class SincModel {
 public:
  // The library's sine is promised for angles up to `largest_angle`.
  SincModel(const Case& test_case, StepPrecision steps, double largest_angle = HUGE_VAL)
      : arithmetic_(steps, compute_dtype(test_case["self"].dtype), test_case.output().dtype),
        in_(arithmetic_.working()),
        // Pi and the product are rounded, and so is an integer x.
        angle_error_((is_integral(test_case["self"].dtype) ? 3.01 : 2.01) * in_.epsilon / 2),
        largest_angle_(largest_angle),
        largest_complex_(2.0L * larger(in_.max, format_of(test_case.output().dtype).max)),
        strict_(compute_dtype(test_case["self"].dtype), test_case.output().dtype, kComplex ? 8 : 4,
                1) {}

  template <class Real>
  Expected<Real> operator()(const Element<Real>& element) const {
    const Value<Real> z = element.inputs[0];
    if constexpr (kComplex) {
      if (!std::isfinite(z.real()) || !std::isfinite(z.imag())) return {.value = {NAN, NAN}};
      if (z == Real(0)) return {.value = 1};
      const Value<Real> value = sinc(z);
      const Real size = std::abs(value);
      if (size > largest_complex_) return {value, strict_.at(size), strict_.at(size), kOverflows};
      return bounded(value, size, complex_formula_bound(z, size));
    } else {
      const Real value = sinc(z.real());
      const Real size = std::abs(value);
      const Real t = kPi<Real> * std::abs(z.real());
      const Expected<Real> expected = bounded<Real>(value, size, formula_bound(t, size));
      const bool is_exact = std::isnan(value);
      const Real reach = is_exact ? 0 : t * (1 + angle_error_);
      const bool is_unpromised = reach > largest_angle_;
      return {z.real() == 0 ? 1 : value, is_exact ? 0 : expected.strict,
              is_unpromised ? kUnjudged : (is_exact ? 0 : expected.formula),
              trait_if(reach >= in_.overflow_threshold<Real>(), kMayOverflow) |
                  trait_if(is_unpromised, kUnpromised)};
    }
  }

 private:
  // `error` is the textbook's, before the result is rounded to the output's type.
  template <class Real>
  Expected<Real> bounded(Value<Real> value, Real size, Real error) const {
    const Real strict = size == 0 ? 0 : strict_.at(size);
    return {value, strict, arithmetic_.bound(size, error, strict)};
  }

  // Moving t by a share e of itself moves sin(t) / t by at most e * |cos t - sin(t) / t|, which is
  // at most e * min(t^2 / 3, 1.07), and never by more than 2 / t.
  template <class Real>
  Real formula_bound(Real t, Real size) const {
    const Real moved = smaller(angle_error_ * t * t / 2, 1.1 * angle_error_, 2.1 / t);
    const Real sine_error = kLibraryUlps * in_.epsilon * (size + moved);
    return moved + sine_error + in_.rounding_error(size + moved + sine_error);
  }

  // The same, with |cos t| and |sin(t) / t| both at most cosh(Im t). A complex sine is two library
  // calls a part, and a complex division is good to 4 ULP.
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
  double angle_error_;  // the relative error of t = pi * x
  double largest_angle_;
  long double largest_complex_;  // past this modulus, no rounding can save a part from overflow
  UlpBound strict_;
};

struct IntegerInPlaceModel {
  template <class Real>
  Expected<Real> operator()(const Element<Real>& element) const {
    return {.value = element.inputs[0].real() == 0 ? Real(1) : Real(0)};
  }
};

std::vector<ReferenceVariant> variants(const Case& test_case) {
  if (is_integral(test_case.output().dtype)) return {make_variant(IntegerInPlaceModel{})};
  using enum StepPrecision;
  // No complex type is narrower than fp32.
  if (kind_of(test_case["self"].dtype) == Kind::kComplex) {
    return {make_variant(SincModel<true>(test_case, kNative))};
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

// Before the 950, CANN runs a chain of kernels in self's type. All of CANN, and PyTorch too,
// rounds the result to self's type before it casts it to out's.
bool sinc_grants_native(const Case& test_case, Product product) {
  const DType self = test_case["self"].dtype;
  if (is_before_950(product)) return self != kFp64;
  return (self == kFp16 || self == kBf16) && test_case.output().dtype != self;
}

OptionalError refusal(const Case& test_case) {
  if (can_cast(test_case["self"].dtype, test_case.output().dtype)) return std::nullopt;
  return "a complex self needs a complex out";
}

OptionalError sinc_exemption(const Case& test_case, Product product) {
  const DType self = test_case["self"].dtype;
  const DType out = test_case.output().dtype;
  if (is_integral(out)) return "integers in place are optional";
  if (!is_ascend(product)) return std::nullopt;
  if (kind_of(out) == Kind::kComplex) return "complex types are optional";
  if (is_integral(self) && out != kFp32) return "for integers, only an fp32 output is promised";
  return std::nullopt;
}

}  // namespace

std::vector<Op> sinc_ops() {
  const DTypes complex = {kComplex64, kComplex128};
  const Op op{.name = "sinc",
              .symbol = "aclnnSinc",
              .kernel_name = "sinc",
              .arguments = {{"self", Role::kInput, real_dtypes() + complex},
                            {"out", Role::kOutput, DTypes{kFp16, kBf16, kFp32, kFp64} + complex, 0,
                             compute_dtype}},
              .refusal = refusal,
              .support = from_a2_and({Product::k910}),
              .exemption = sinc_exemption,
              .known_deviations = {{"null:self", false}, {"null:out", false}},
              .grants_native = sinc_grants_native,
              .variants = variants};
  Op inplace = in_place(op);
  inplace.arguments.front().dtypes = real_dtypes();
  return {op, inplace};
}

}  // namespace opgauge
