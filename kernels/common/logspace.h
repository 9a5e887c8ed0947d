// Term i of a LogSpace is base^(start + i * (end - start) / (steps - 1)).
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "api/plan.h"
#include "common/double_double.h"

namespace aclnn {

// The ends must fit fp32, so that their products with an index are exact as double-doubles.
class LogSpaceTerms {
 public:
  LogSpaceTerms(const Sequence& sequence, int64_t steps)
      : sequence_(sequence), intervals_(static_cast<double>(std::max<int64_t>(steps - 1, 1))) {
    if (!std::signbit(sequence.base)) return;
    wrapped_start_ = std::fmod(sequence.start, 2 * intervals_);
    wrapped_end_ = std::fmod(sequence.end, 2 * intervals_);
  }

  bool is_monotonic() const { return !std::signbit(sequence_.base); }
  double intervals() const { return intervals_; }

  // This is log2 of the ratio of two neighbouring terms. It is finite only if the base is positive
  // and all arguments are finite.
  double log2_ratio() const {
    return (sequence_.end - sequence_.start) / intervals_ * std::log2(sequence_.base);
  }

  // A kernel may compute a run of terms as its first term times powers of the ratio, if the run is
  // not too steep. Then, if the first term is outside the range of fp64, the whole run is outside
  // the range of fp32.
  static bool can_multiply(double log2_ratio, int64_t run_length) {
    constexpr double kMaxLog2Span = 800;
    return std::abs(log2_ratio) * static_cast<double>(run_length) <= kMaxLog2Span;
  }

  // The ends must be finite. The relative error is under 2^-51 however much the ends cancel, so an
  // exponent of 0 comes out as 0.
  ACLNN_INLINE double exponent_times_intervals(double index) const {
    const DoubleDouble from_start = end_times(sequence_.start, intervals_ - index);
    const DoubleDouble from_end = end_times(sequence_.end, index);
    return (from_start.high + from_end.high) + (from_start.low + from_end.low);
  }

  // This is C's pow of the exact exponent, for any arguments. The relative error is under 2^-41. It
  // is largest at the ends of the range of fp64, which magnify the exponent's rounding most.
  ACLNN_INLINE double at(int64_t index) const {
    const auto [start, end, base] = sequence_;
    const auto place = static_cast<double>(index);
    if (index == 0 || place == intervals_) return power(base, index == 0 ? start : end);
    if (!std::isfinite(start + end)) return power(base, start + end);
    const double exponent = exponent_times_intervals(place) / intervals_;
    return std::signbit(base) ? power_of_negative_base(exponent, place) : power(base, exponent);
  }

 private:
  enum class Parity { kEven, kOdd, kFraction };

  // CUDA would otherwise copy its long pow into each caller.
  ACLNN_NOINLINE static double power(double base, double exponent) {
    return std::pow(base, exponent);
  }

  // Rounding could have changed whether the exponent is odd, or an integer at all.
  ACLNN_NOINLINE double power_of_negative_base(double exponent, double index) const {
    const double base = sequence_.base;
    const Parity parity = parity_of_exponent(index);
    if (parity == Parity::kFraction && base != 0 && std::isfinite(base)) {
      return std::numeric_limits<double>::quiet_NaN();
    }
    const double magnitude = power(-base, exponent);
    return parity == Parity::kOdd ? -magnitude : magnitude;
  }

  // An end has 24 bits and a count 41, so both products are exact. Unlike exact_product(), this
  // needs no fma, which is a library call in code built for any x86-64.
  ACLNN_INLINE static DoubleDouble end_times(double end, double count) {
    const DoubleDouble parts = with_short_high({count});
    return {end * parts.high, end * parts.low};
  }

  ACLNN_INLINE Parity parity_of_exponent(double index) const {
    const DoubleDouble from_start = exact_product(wrapped_start_, intervals_ - index);
    const DoubleDouble from_end = exact_product(wrapped_end_, index);
    const double nearest = std::rint((from_start.high + from_end.high) / intervals_);
    const DoubleDouble whole = exact_product(-nearest, intervals_);
    // Most exponents are far from an integer, and this test is much cheaper than the exact one.
    const double size = std::abs(from_start.high) + std::abs(from_end.high);
    const bool is_far = std::abs(from_start.high + from_end.high + whole.high) > size * 0x1p-48;
    if (is_far || !sums_to_zero(from_start, from_end, whole)) return Parity::kFraction;
    return static_cast<int64_t>(nearest) % 2 == 0 ? Parity::kEven : Parity::kOdd;
  }

  Sequence sequence_;
  double intervals_;
  // These are the ends modulo 2 * intervals_, which changes every exponent by an even number. Only
  // a negative base needs them.
  double wrapped_start_ = 0;
  double wrapped_end_ = 0;
};

}  // namespace aclnn
