#include "common/linspace.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

namespace aclnn {
namespace {

using Wide = long double;
static_assert(std::numeric_limits<Wide>::digits >= 64);

DoubleDouble to_pair(Wide value) {
  const auto high = static_cast<double>(value);
  return {.high = high, .low = static_cast<double>(value - high)};
}

}  // namespace

LinspaceTerms::End::End(Wide value)
    : narrow(static_cast<float>(value)), wide(static_cast<double>(value)) {
  if (wide == 0 || !std::isfinite(wide)) return;
  // The long double functions are slow enough to show in a small call.
  if (wide == value) {
    mantissa = static_cast<int64_t>(std::frexp(wide, &exponent) * 0x1p53);
    exponent -= 53;
  } else {
    mantissa = static_cast<int64_t>(value);
  }
  const int zeros = std::countr_zero(static_cast<uint64_t>(mantissa));
  mantissa >>= zeros;
  exponent += zeros;
}

LinspaceTerms::LinspaceTerms(const Interval& interval, int64_t steps)
    : start_(interval.start), end_(interval.end), intervals_(std::max<int64_t>(steps - 1, 1)) {
  if (!std::isfinite(start_.wide) || !std::isfinite(end_.wide)) {
    origin_ = scale_ = start_.wide + end_.wide;
    scaled_origin_.high = 1;
    return;
  }
  const Wide rise = interval.end - interval.start;
  const Wide step = rise / static_cast<Wide>(intervals_);
  if (rise != 0) {
    const auto crossing = static_cast<double>(-interval.start / step);
    origin_index_ = std::llrint(std::clamp(crossing, 0.0, static_cast<double>(intervals_)));
  }
  const Wide origin = origin_term(interval);
  origin_ = static_cast<double>(origin);
  // Only a step from one end straight to the other can overflow.
  constexpr Wide kLargest = std::numeric_limits<double>::max();
  step_ = static_cast<double>(std::clamp(step, -kLargest, kLargest));

  const Wide largest = std::max(std::abs(interval.start), std::abs(interval.end));
  const double inverse_scale = largest > 0x1p500 ? 0x1p-600 : largest < 0x1p-500 ? 0x1p600 : 1;
  scale_ = 1 / inverse_scale;
  scaled_origin_ = to_pair(origin * inverse_scale);
  scaled_step_ = to_pair(step * inverse_scale);
  may_need_exact_math_ = !is_coarse(largest);
}

// If the origin is neither end, the ends are within a factor of 2^42 of each other, so the sum
// fits.
Wide LinspaceTerms::origin_term(const Interval& interval) const {
  if (origin_index_ == 0) return interval.start;
  if (origin_index_ == intervals_) return interval.end;
  const int unit = std::min(start_.exponent, end_.exponent);
  const auto sum = static_cast<Wide>(weighted_sum(intervals_ - origin_index_, origin_index_, unit));
  return sum * std::ldexp(1.0, unit) / static_cast<Wide>(intervals_);
}

// This is true if all terms are multiples of one fraction that is larger than the error of
// overshoot().
bool LinspaceTerms::is_coarse(Wide largest) const {
  constexpr int kBits = 48;
  constexpr auto kLimit = static_cast<Wide>(int64_t{1} << kBits);
  const int unit = std::min({start_.exponent, end_.exponent, 0});
  if (unit < -kBits) return false;
  const Wide units = largest * static_cast<Wide>(int64_t{1} << -unit);
  if (units * static_cast<Wide>(intervals_) <= kLimit) return true;
  if (units > kLimit) return false;
  const auto rise = static_cast<int64_t>(weighted_sum(-1, 1, unit));
  const int64_t denominator = intervals_ / std::gcd(rise, intervals_);
  return units * static_cast<Wide>(denominator) <= kLimit;
}

}  // namespace aclnn
