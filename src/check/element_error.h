#pragma once

#include <algorithm>
#include <cmath>

#include "base/vectorize.h"
#include "golden/expected.h"
#include "model/tolerance.h"

namespace opgauge {

// This is the least magnitude that no finite value of the type stands for.
template <class Real>
Real overflow_of(DType dtype) {
  return is_integral(dtype) ? Real(0x1p64) : format_of(dtype).overflow_threshold<Real>();
}

// This measures how far a result is from the expected value, with explicit rules for what is not a
// finite number. The error is never NaN: where no distance is defined, it is 0 or infinite.
template <class Real>
class ErrorMeasure {
 public:
  using Profile = Tolerance::Profile;

  // A saturating device gives a very large finite value for infinity, and 0 for NaN.
  ErrorMeasure(DType output, bool saturates, Profile profile)
      : complex_(kind_of(output) == Kind::kComplex),
        saturates_(saturates && !is_integral(output)),
        strict_(profile == Profile::kStrict),
        minded_(traits_minded_by(profile)),
        overflow_(overflow_of<Real>(output)) {}

  bool is_plain() const { return !complex_ && !saturates_; }

  // kPlain promises is_plain(), and leaves code that can be vectorised.
  template <bool kPlain = false>
  Real of(Value<Real> result, Expected<Real> expected) const {
    const bool complex = !kPlain && complex_;
    const bool saturates = !kPlain && saturates_;
    expected.traits &= minded_;
    // C's complex arithmetic may turn either part of a NaN into an infinity or a zero.
    if (complex && !strict_ && std::isnan(expected.value.real())) {
      return std::isfinite(result.real()) && std::isfinite(result.imag()) ? kInfinity : 0;
    }
    Real error = between(result.real(), expected.value.real(), expected.tail, saturates);
    if (complex) {
      error = std::hypot(error, between(result.imag(), expected.value.imag(), 0, saturates));
    }

    const bool signs_differ =
        std::copysign(Real(1), result.real()) != std::copysign(Real(1), expected.value.real());
    const bool is_zero = expected.value.real() == 0;
    const bool is_negative = result.real() < 0;
    const bool wrong_zero = expected.has(kSignedZero) & is_zero & signs_differ;
    const bool wrong_sign = wrong_zero | (expected.has(kNeverNegative) & is_negative);
    error = wrong_sign ? kInfinity : error;
    const bool imag_is_finite = !complex || std::abs(result.imag()) < kInfinity;
    const bool is_finite = (std::abs(result.real()) < kInfinity) & imag_is_finite;
    const Real unless_finite = !saturates && is_finite ? kInfinity : 0;
    const bool takes_any = (expected.traits & (kAnyNonFinite | kExactInfinity)) == kAnyNonFinite ||
                           (complex && expected.has(kOverflows));
    return takes_any ? unless_finite : error;
  }

 private:
  static constexpr Real kInfinity = std::numeric_limits<Real>::infinity();

  // A published tolerance has its own view of signs and of overflow.
  static uint32_t traits_minded_by(Profile profile) {
    if (profile == Profile::kStrict)
      return kExactInfinity | kSignedZero | kNeverNegative | kAnyNonFinite;
    return is_a_grade(profile) ? kAnyNonFinite | kNeverNegative | kOverflows : kAnyNonFinite;
  }

  Real between(Real result, Real expected, Real tail, bool saturates) const {
    // An infinity stands for every value that rounds to it.
    const Real toward_result = std::copysign(Real(1), result) * expected;
    const Real shortfall = toward_result >= overflow_ ? 0 : overflow_ - toward_result;
    if (saturates && shortfall == 0 && std::abs(result) >= overflow_ / 2) return 0;
    if (saturates && std::isnan(expected) && result == 0) return 0;
    const Real distance =
        std::abs(result) == kInfinity ? shortfall : std::abs(result - expected - tail);
    // The distance is NaN only if one of the two is NaN, and `smaller` then gives the infinity.
    const bool result_is_nan = std::isnan(result);
    const bool both_are_nan = std::isnan(expected) & result_is_nan;
    return both_are_nan ? 0 : smaller(kInfinity, distance);
  }

  bool complex_;
  bool saturates_;
  bool strict_;
  uint32_t minded_;
  Real overflow_;
};

}  // namespace opgauge
