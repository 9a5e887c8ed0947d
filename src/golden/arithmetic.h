#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "base/vectorize.h"
#include "tensor/element.h"
#include "tensor/float_format.h"

namespace opgauge {

// The precision says what the steps of a formula are rounded to.
enum class StepPrecision {
  kWide,    // `formula` takes fp32, or fp64 for a 64-bit type.
  kNative,  // `native` takes the tensor's own type.
};

// This stands for the floating type in which a library computes, and the cast to the output.
class Arithmetic {
 public:
  // Both types are floating or complex.
  Arithmetic(StepPrecision steps, DType own, DType output)
      : working_(
            format_of(steps == StepPrecision::kWide && size_of(own) == 2 ? DType::kFp32 : own)),
        output_(format_of(output)),
        slack_(steps == StepPrecision::kWide && working_.epsilon < coarser_epsilon(own, output)
                   ? 0
                   : 1),
        by_fp32_(slack_ == 0 && size_of(output) == 2 ? 1 : 0),
        last_roundings_(slack_ == 0 && kind_of(own) == Kind::kComplex ? std::numbers::sqrt2 : 1) {}

  const FloatFormat& working() const { return working_; }

  // This gives how much rounding to the working type changes x, as if nothing overflowed.
  template <class Real>
  Real change_of(Real x) const {
    return smaller(working_.rounding_error(std::abs(x)), std::abs(working_.round(x) - x));
  }

  // A result of this size is off by `error` before it is rounded for the last time. Where wide
  // steps are more exact than the tensors, that rounding costs half an ULP and no more, or
  // truncation would pass. Elsewhere the bound is never below `strict`.
  template <class Real>
  Real bound(Real size, Real error, Real strict) const {
    const Real before = error + by_fp32_ * kFp32Format.rounding_error(size + error);
    const Real reach = larger(binade(size + before), slack_ * (size + before));
    return error == HUGE_VAL
               ? error
               : larger(slack_ * strict, before + last_roundings_ * output_.rounding_error(reach));
  }

 private:
  static double coarser_epsilon(DType a, DType b) {
    return larger(format_of(a).epsilon, format_of(b).epsilon);
  }

  FloatFormat working_;
  FloatFormat output_;
  // These two are 0 or 1. A branch would stop the vectoriser.
  double slack_;
  double by_fp32_;  // A 16-bit float may be reached by way of fp32.

  // Each part of a complex result may be off by half an ULP of the modulus.
  double last_roundings_;
};

// This bounds how far `start + i * step` can stray when each operation rounds to one format.
// Counting the second half back from the end strays no further.
class RampRounding {
 public:
  // `roundings` counts the roundings between the ends and the step's multiple: the difference, the
  // step and the multiple itself make 3.
  RampRounding(const FloatFormat& format, double ends_error, double range, double intervals,
               int roundings)
      : format_(format),
        ends_error_(ends_error),
        step_(intervals > 0 ? (range + 2 * ends_error) / intervals : 0),
        roundings_(roundings + 0.1) {}

  // This is the error before the sum is rounded.
  double of_terms(double index) const {
    // A step too small to be normal is rounded by a fixed amount, which every multiple repeats.
    const double underflow = index * format_.rounding_error(0.0);
    return ends_error_ + roundings_ * format_.rounding_error(index * step_) + underflow;
  }

  double at(double index, double value) const {
    const double error = of_terms(index);
    return error + format_.rounding_error(std::abs(value) + error);
  }

 private:
  FloatFormat format_;
  double ends_error_;
  double step_;
  double roundings_;  // A little is added for the products of errors.
};

// This gives terms[0] + terms[1] * x + ... for an odd count of terms. Horner's rule runs over the
// even and the odd terms apart, which halves the time that each element waits for its own results.
template <size_t kCount>
double polynomial(const std::array<double, kCount>& terms, double x) {
  static_assert(kCount % 2 == 1);
  double even = terms[kCount - 1];
  double odd = terms[kCount - 2];
#pragma GCC unroll 16
  for (size_t k = kCount - 3; k > 0; k -= 2) {
    even = std::fma(even, x * x, terms[k]);
    odd = std::fma(odd, x * x, terms[k - 1]);
  }
  return std::fma(odd, x, std::fma(even, x * x, terms[0]));
}

// This gives 2^y by the Taylor series, whose first omitted term is under 2^-52. Unlike exp2, it can
// be vectorised. It is exact for a whole y, and 0 for a y below -1022.
inline double two_to_the(double y) {
  constexpr auto kTerms = [] {
    std::array<double, 13> terms{1};
    for (size_t k = 1; k < terms.size(); ++k)
      terms[k] = terms[k - 1] * std::numbers::ln2 / double(k);
    return terms;
  }();
  const double clamped = smaller(larger(y, -1023), 1024);
  const double whole = std::rint(clamped);
  // The sum's low bits are the biased exponent.
  const auto power = std::bit_cast<double>(std::bit_cast<uint64_t>(whole + (0x1p52 + 1023)) << 52);
  return polynomial(kTerms, clamped - whole) * power;
}

template <class Real>
constexpr Real kPi = std::numbers::pi_v<Real>;

// This gives sin t for |t| <= pi / 2. In double it uses the Taylor series, whose first omitted term
// is under 2^-59. Unlike the C library's sine, that can be vectorised.
inline double sine(double t) {
  constexpr auto kInverseFactorials = [] {
    std::array<double, 11> terms{};  // The terms are 1/1!, 1/3!, ... 1/21!.
    double term = 1;
    for (size_t k = 0; k < terms.size(); ++k) {
      terms[k] = term;
      term /= static_cast<double>((2 * k + 2) * (2 * k + 3));
    }
    return terms;
  }();
  return t * polynomial(kInverseFactorials, -t * t);
}
inline long double sine(long double t) { return std::sin(t); }

// x is exactly whole + rest, with |rest| <= 0.5. `sign` is cos(pi * whole).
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
  // This is computed as a sine, so that it keeps its relative accuracy near its zeros.
  Real cos_pi() const { return sign * sine(kPi<Real> * (Real(0.5) - std::abs(rest))); }
};

// This tells whether every value of one real type is a value of another.
inline bool holds_every(DType to, DType from) {
  if (lowest_of(from) < lowest_of(to) || highest_of(from) > highest_of(to)) return false;
  if (is_integral(to)) return is_integral(from);
  const double epsilon = format_of(to).epsilon;
  return is_integral(from) ? highest_of(from) * epsilon <= 2 : epsilon <= format_of(from).epsilon;
}

// This converts as a C cast does, except that a 16-bit float is reached by way of fp32.
class Conversion {
 public:
  Conversion(DType from, DType to) : to_(to) {
    if (holds_every(to, from)) return;
    if (is_integral(to)) {
      wraps_ = true;
    } else {
      format_ = &format_of(to);
      by_fp32_ = size_of(to) == 2;
    }
  }

  template <class Real>
  Value<Real> operator()(Value<Real> value) const {
    return {(*this)(value.real()), value.imag() == 0 ? 0 : (*this)(value.imag())};
  }

  template <class Real>
  Real operator()(Real value) const {
    if (format_ != nullptr) return format_->round(by_fp32_ ? kFp32Format.round(value) : value);
    if (!wraps_) return value;
    const Number period = highest_of(to_) - lowest_of(to_) + 1;
    const Number rest = std::fmod(Number(value), period);
    if (rest > highest_of(to_)) return static_cast<Real>(rest - period);
    return static_cast<Real>(rest < lowest_of(to_) ? rest + period : rest);
  }

 private:
  DType to_;
  const FloatFormat* format_ = nullptr;
  bool by_fp32_ = false;
  bool wraps_ = false;
};

}  // namespace opgauge
