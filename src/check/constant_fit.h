#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "golden/expected.h"

namespace opgauge {

// Whether one constant is within the bound of every element seen.
template <class Real>
class ConstantFit {
 public:
  // Everything past the overflow threshold is one value: infinity.
  explicit ConstantFit(Real overflow) : overflow_(overflow) {}

  void add(const Expected<Real>& expected, Real bound) {
    if (expected.has(kAnyNonFinite)) {
      needs_non_finite_ = true;
    } else if (std::isnan(expected.value.real())) {
      needs_nan_ = true;
    } else {
      narrow(0, expected.value.real(), bound);
      narrow(1, expected.value.imag(), bound);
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

  // Whatever else is seen.
  bool is_refuted() const {
    return has_number() && (needs_nan_ || low_[0] > high_[0] || low_[1] > high_[1]);
  }

  bool exists() const {
    if (!has_number()) return true;
    return !is_refuted() && (!needs_non_finite_ || high_[0] >= overflow_ || low_[0] <= -overflow_);
  }

 private:
  bool has_number() const { return !std::isinf(low_[0]); }

  void narrow(size_t part, Real value, Real bound) {
    low_[part] = std::max(low_[part], std::clamp(value - bound, -overflow_, overflow_));
    high_[part] = std::min(high_[part], std::clamp(value + bound, -overflow_, overflow_));
  }

  Real overflow_;
  bool needs_nan_ = false;
  bool needs_non_finite_ = false;
  std::array<Real, 2> low_ = {-HUGE_VAL, -HUGE_VAL};
  std::array<Real, 2> high_ = {HUGE_VAL, HUGE_VAL};
};

}  // namespace opgauge
