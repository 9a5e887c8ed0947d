#pragma once

#include <cmath>

#include "ops/golden.h"

namespace opgauge {

// How far a result is from what the golden model expects, with explicit rules for what is not a
// finite number. The error is never NaN: where no distance is defined, it is 0 or infinite.
template <class Real>
class ErrorMeasure {
 public:
  // A saturating device gives a very large finite value for infinity, and 0 for NaN.
  ErrorMeasure(DType output, bool saturates, bool strict)
      : complex_(kind_of(output) == Kind::kComplex),
        saturates_(saturates && !is_integral(output)),
        strict_(strict),
        overflow_(is_integral(output) ? kInfinity : format_of(output).overflow_threshold<Real>()) {}

  Real operator()(Value<Real> result, const Expected<Real>& expected) const {
    if (expected.any_non_finite) {
      return !std::isfinite(result.real()) || saturates_ ? 0 : kInfinity;
    }
    // C's complex arithmetic may turn either part of a NaN into an infinity or a zero.
    if (complex_ && !strict_ && std::isnan(expected.value.real())) {
      return std::isfinite(result.real()) && std::isfinite(result.imag()) ? kInfinity : 0;
    }
    if (strict_ && expected.signed_zero &&
        std::signbit(result.real()) != std::signbit(expected.value.real()) &&
        expected.value == Real(0)) {
      return kInfinity;
    }
    const Real real = between(result.real(), expected.value.real());
    return complex_ ? std::hypot(real, between(result.imag(), expected.value.imag())) : real;
  }

 private:
  static constexpr Real kInfinity = std::numeric_limits<Real>::infinity();

  Real between(Real result, Real expected) const {
    const Real distance = std::abs(result - expected);
    if (distance < kInfinity && !saturates_) return distance;
    if (std::isnan(expected))
      return std::isnan(result) || (saturates_ && result == 0) ? 0 : kInfinity;
    if (std::isnan(result)) return kInfinity;
    // An infinity stands for every value that rounds to it.
    const Real toward_result = std::signbit(result) ? -expected : expected;
    const Real shortfall = toward_result >= overflow_ ? 0 : overflow_ - toward_result;
    if (std::isinf(result)) return shortfall;
    if (saturates_ && shortfall == 0 && std::abs(result) >= overflow_ / 2) return 0;
    return distance;
  }

  bool complex_;
  bool saturates_;
  bool strict_;
  Real overflow_;
};

}  // namespace opgauge
