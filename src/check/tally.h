#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "check/outcome.h"
#include "check/tolerance.h"
#include "ops/golden.h"

namespace opgauge {

// Whether one constant is within the bound of every element seen.
template <class Real>
class ConstantFit {
 public:
  void add(const Expected<Real>& expected, Real bound, Real overflow) {
    if (low_[0] > high_[0]) return;  // already refuted
    if (expected.any_non_finite) {
      needs_non_finite_ = true;
    } else if (std::isnan(expected.value.real())) {
      needs_nan_ = true;
    } else {
      narrow(0, expected.value.real(), bound, overflow);
      narrow(1, expected.value.imag(), bound, overflow);
    }
  }

  void merge(const ConstantFit& other) {
    needs_nan_ |= other.needs_nan_;
    needs_non_finite_ |= other.needs_non_finite_;
    for (size_t part = 0; part < 2; ++part) {
      low_[part] = std::max(low_[part], other.low_[part]);
      high_[part] = std::min(high_[part], other.high_[part]);
    }
  }

  bool exists(Real overflow) const {
    if (std::isinf(low_[0])) return true;  // no number was seen
    if (needs_nan_ || low_[0] > high_[0] || low_[1] > high_[1]) return false;
    return !needs_non_finite_ || high_[0] >= overflow || low_[0] <= -overflow;
  }

 private:
  // Everything past the overflow threshold is one value: infinity.
  void narrow(size_t part, Real value, Real bound, Real overflow) {
    low_[part] = std::max(low_[part], std::clamp(value - bound, -overflow, overflow));
    high_[part] = std::min(high_[part], std::clamp(value + bound, -overflow, overflow));
  }

  bool needs_nan_ = false;
  bool needs_non_finite_ = false;
  std::array<Real, 2> low_ = {-HUGE_VAL, -HUGE_VAL};
  std::array<Real, 2> high_ = {HUGE_VAL, HUGE_VAL};
};

// What has been found in some of an output's elements.  The order of merging does not matter.
template <class Real>
struct Tally {
  struct Worst {
    Real share = -1;  // of its bound; negative until there is one
    Element<Real> element{};
    Value<Real> result{};
    Value<Real> expected{};
    Real bound = 0;
  };

  int64_t elements = 0;
  int64_t mismatches = 0;
  int64_t unjudged = 0;
  Real max_ulp = 0;
  Real max_abs_err = 0;
  Real max_rel_err = 0;
  Real max_floored_error = 0;  // relative, as the vendor defines it
  Real floored_error_sum = 0;
  int64_t over_cap = 0;
  UlpHistogram ulp_histogram{};
  Worst worst;
  ConstantFit<Real> constant;

  // An exact result changes no figure, and is counted in the histogram at the end.
  void add_error(Real error, Real size, Real ulp) {
    const Real ulps = error / ulp;
    const Real floored_error = error / (size + kRelativeErrorFloor);
    max_abs_err = std::max(max_abs_err, error);
    if (error > max_rel_err * size && size > 0) max_rel_err = error / size;
    max_ulp = std::max(max_ulp, ulps);
    max_floored_error = std::max(max_floored_error, floored_error);
    floored_error_sum += floored_error;
    size_t bucket = 0;
    for (const double limit : kUlpBucketLimits) bucket += ulps > limit ? 1 : 0;
    ++ulp_histogram[bucket];
  }

  bool is_worst(Real share, int64_t index) const {
    return share > worst.share || (share == worst.share && index < worst.element.index);
  }

  void merge(const Tally& other) {
    elements += other.elements;
    mismatches += other.mismatches;
    unjudged += other.unjudged;
    max_ulp = std::max(max_ulp, other.max_ulp);
    max_abs_err = std::max(max_abs_err, other.max_abs_err);
    max_rel_err = std::max(max_rel_err, other.max_rel_err);
    max_floored_error = std::max(max_floored_error, other.max_floored_error);
    floored_error_sum += other.floored_error_sum;
    over_cap += other.over_cap;
    for (size_t i = 0; i < ulp_histogram.size(); ++i) ulp_histogram[i] += other.ulp_histogram[i];
    if (is_worst(other.worst.share, other.worst.element.index)) worst = other.worst;
    constant.merge(other.constant);
  }
};

}  // namespace opgauge
