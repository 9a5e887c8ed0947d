#pragma once

#include <numbers>

#include "golden/formula/column.h"
#include "golden/formula/evaluator.h"
#include "golden/formula/steps.h"
#include "golden/model.h"

namespace opgauge {

// An OutputRule turns the interval of a formula's result into what the output may hold.
class OutputRule {
 public:
  // With `may_narrow`, the result may be rounded to the common dtype before it is cast.
  OutputRule(const Computation& computation, DType output, const Step& last, bool may_narrow)
      : out_(format_of(is_integral(output) ? DType::kFp64 : output)),
        on_the_way_(format_of(may_narrow && !is_integral(computation.common)
                                  ? computation.floating()
                                  : DType::kFp64)),
        // A 16-bit float may be reached by way of fp32.
        before_last_(size_of(output) == 2 ? kFp32Format : kFp64Format),
        strict_(computation.floating(), is_integral(output) ? DType::kFp64 : output, 4, 1),
        // If the last step was rounded to the output's type, it is not rounded again.
        last_rounding_(!last.inputs().empty() && !is_exact_step(last) &&
                               last.kind == Kind::kFloating &&
                               computation.working().epsilon == out_.epsilon
                           ? 0
                           : 1),
        output_(output),
        is_a_float_(last.kind >= Kind::kFloating),
        rounds_on_the_way_(output != computation.common &&
                           (last_rounding_ == 1 || on_the_way_.epsilon > out_.epsilon)) {}

  // This holds for an ordinary result: a number that nothing on its way can make overflow.
  template <class Real>
  Expected<Real> ordinary(Real value, Interval<Real> range) const {
    return {.value = value,
            .strict = value == 0 ? 0 : strict_.at(std::abs(value)),
            .formula = room_above(value, range.high),
            .traits = is_a_float_ ? kNoTraits : kSignedZero,
            .below = room_above(-value, -range.low)};
  }

  // A size that is not below this, or is NaN, is not ordinary.
  double ordinary_limit() const { return smaller(out_.max, on_the_way_.max); }

  bool rounds_on_the_way() const { return rounds_on_the_way_; }
  template <class Real>
  Interval<Real> on_the_way(Interval<Real> range) const {
    return perhaps_rounded(perhaps_rounded(range, on_the_way_), before_last_);
  }

  // This holds for any result. `other` is the result where steps overflow, and only what is not
  // finite in it counts.
  template <class Real>
  Expected<Real> floating(Real value, Interval<Real> range, Interval<Real> other) const {
    constexpr Real kInfinity = Interval<Real>::kInfinity;
    const Real limit = out_.overflow_threshold<Real>();
    const Real narrow_limit = on_the_way_.overflow_threshold<Real>();
    const bool may_rise = other.high == kInfinity || range.high >= narrow_limit;
    const bool may_fall = other.low == -kInfinity || range.low <= -narrow_limit;
    if (rounds_on_the_way_) range = on_the_way(range);
    const bool is_surprising = (may_rise && !(range.high >= limit)) ||
                               (may_fall && !(range.low <= -limit)) || range.may_be_nan() ||
                               other.may_be_nan();
    if (std::isfinite(value)) {
      Expected<Real> expected = ordinary(value, range);
      const bool is_open = !(range.low > -limit) && !(range.high < limit);
      if (is_open) expected.formula = expected.below = kUnjudged;
      expected.traits |= trait_if(is_open || is_surprising, kMayOverflow);
      return expected;
    }
    if (limit > range.low && range.high > -limit)
      return {value, kUnjudged, kUnjudged, kMayOverflow};
    const bool is_ambiguous =
        std::isnan(value) ? !std::isnan(range.low) || !std::isnan(other.low) : is_surprising;
    return {.value = value, .traits = trait_if(is_ambiguous, kAnyNonFinite)};
  }

  // A float is cut towards zero, and C leaves the cast undefined outside the type's range.
  template <class Real>
  Expected<Real> integral(Real value, Interval<Real> range) const {
    if (is_a_float_) range = perhaps_rounded(range, on_the_way_);
    value = std::trunc(value);
    const Real low = std::trunc(range.low);
    const Real high = std::trunc(range.high);
    if (!is_a_float_ && range.is_point()) return {Conversion(DType::kFp64, output_)(value)};
    if (range.may_be_nan() || low < lowest_of(output_) || high > highest_of(output_))
      return {value, kUnjudged, kUnjudged, kUnpromised};
    return {.value = value + 0, .formula = high - value, .below = value - low};
  }

  // Each part is rounded, which may cost half an ULP of the modulus.
  template <class Real>
  Expected<Real> complex(Value<Real> centre, Real radius) const {
    const Real size = std::abs(centre);
    if (radius == 0 && !std::isfinite(size))
      return {Value<Real>(out_.round(centre.real()), out_.round(centre.imag()))};
    const Real bound =
        radius + std::numbers::sqrt2 * Rounding::kMargin * out_.ulp(size + radius) / 2;
    if (!(size + bound < out_.max)) return {centre, kUnjudged, kUnjudged, kMayOverflow};
    return {centre, 2 * strict_.at(size), bound};
  }

 private:
  // This is how far above `value` a result may lie, when `high` is rounded to nearest. Half an ULP
  // is the limit, but a tie goes only to the even neighbour.
  template <class Real>
  Real room_above(Real value, Real high) const {
    const Real limit = out_.overflow_threshold<Real>();
    high = smaller(high, larger(limit, value));
    const Real nearly_half = last_rounding_ * (0.5 - 0x1p-20) * out_.ulp(high);
    const Real nearest = last_rounding_ * (smaller(out_.round(high), limit) - value);
    return larger(Real(0), high - value + nearly_half, nearest);
  }

  FloatFormat out_;
  FloatFormat on_the_way_;
  FloatFormat before_last_;
  UlpBound strict_;
  double last_rounding_;  // This is 0 or 1, since a branch would stop the vectoriser.
  DType output_;
  bool is_a_float_;
  bool rounds_on_the_way_;
};

}  // namespace opgauge
