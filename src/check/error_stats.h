#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include "base/vectorize.h"
#include "golden/expected.h"
#include "model/result.h"
#include "model/tolerance.h"

namespace opgauge {

// This tells whether one constant is within the bound of every element seen.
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

  // Once the fit is refuted, no further element can change that.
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

// Each result in a MeasuredBlock has an error and a bound. An unjudged result has no error.
template <class Real>
struct MeasuredBlock {
  const ElementBlock<Real>& elements;
  const ExpectedBlock<Real>& expected;
  const Values<Real>& results;
  const PerElement<Real>& bounds;
  const PerElement<Real>& sizes;  // An expected value that is not finite has size 1.
  const PerElement<Real>& errors;
};

// These are the figures for some of an output's elements, and they merge in any order. A division
// or a search is done only in a block that can change its figure.
template <class Real>
struct alignas(64) ErrorStats {
  struct Worst {
    Real share = -1;  // The share of the bound is negative until there is a worst element.
    int64_t index = 0;
    std::vector<Value<Real>> inputs{};
    Value<Real> result{};
    Value<Number> expected{};
    Real bound = 0;
  };

  int64_t elements = 0;
  int64_t mismatches = 0;
  int64_t unjudged = 0;
  int64_t unexplained = 0;  // A sound library has no known cause to miss these.
  Real max_ulp = 0;
  Real max_abs_err = 0;
  Real max_rel_err = 0;
  Real max_floored_error = 0;  // This is the vendor's relative error.
  Real floored_error_sum = 0;
  int64_t over_cap = 0;
  // This counts the elements whose error is over each of kUlpBucketLimits.
  std::array<int64_t, kUlpBucketLimits.size()> over_ulps{};
  Worst worst;
  ConstantFit<Real> constant;

  explicit ErrorStats(Real overflow) : constant(overflow) {}

  OPGAUGE_VECTORIZE void add(const MeasuredBlock<Real>& block, FloatFormat format,
                             std::optional<double> cap) {
    const size_t count = block.elements.count;
    int64_t without_bound = 0;
    int64_t wrong = 0;
    int64_t inexact = 0;
    for (size_t i = 0; i < count; ++i) {
      without_bound += block.bounds[i] == kUnjudged ? 1 : 0;
      // An element passes only on proof, so a bound that is NaN passes nothing.
      wrong += block.errors[i] <= block.bounds[i] ? 0 : 1;
      inexact += block.errors[i] > 0 ? 1 : 0;
    }
    elements += static_cast<int64_t>(count);
    unjudged += without_bound;
    for (size_t i = 0; i < count && without_bound > 0; ++i) {
      const bool has_cause = (block.expected.traits[i] & (kMayOverflow | kUnpromised)) != 0;
      unexplained += ((block.bounds[i] == kUnjudged) & !has_cause) ? 1 : 0;
    }
    mismatches += wrong;

    // An exact result changes no other figure.
    const bool may_be_worse = inexact > 0 && (add_errors(block, format) || cap);
    if (may_be_worse || (worst.share <= 0 && has_an_earlier_index(block)))
      find_worst(block, format, cap.value_or(HUGE_VAL));
    for (size_t i = 0; i < count && !constant.is_refuted(); ++i) {
      if (block.bounds[i] != kUnjudged) constant.add(block.expected[i], block.bounds[i]);
    }
  }

  void merge(const ErrorStats& other) {
    elements += other.elements;
    mismatches += other.mismatches;
    unjudged += other.unjudged;
    unexplained += other.unexplained;
    max_ulp = larger(max_ulp, other.max_ulp);
    max_abs_err = larger(max_abs_err, other.max_abs_err);
    max_rel_err = larger(max_rel_err, other.max_rel_err);
    max_floored_error = larger(max_floored_error, other.max_floored_error);
    floored_error_sum += other.floored_error_sum;
    over_cap += other.over_cap;
    for (size_t i = 0; i < over_ulps.size(); ++i) over_ulps[i] += other.over_ulps[i];
    if (is_worst(other.worst.share, other.worst.index)) worst = other.worst;
    constant.merge(other.constant);
  }

  UlpHistogram ulp_histogram() const {
    UlpHistogram histogram{elements - unjudged};
    for (size_t i = 0; i < over_ulps.size(); ++i) {
      histogram[i] -= over_ulps[i];
      histogram[i + 1] = over_ulps[i];
    }
    return histogram;
  }

 private:
  // This tells whether an error may use up as much of its bound as the worst so far.
  bool add_errors(const MeasuredBlock<Real>& block, FloatFormat format) {
    const size_t count = block.elements.count;
    const Real known_abs_err = max_abs_err;
    const Real known_rel_err = max_rel_err;
    const Real known_ulp = max_ulp;
    const Real known_floored = max_floored_error;
    const Real nearly_worst = worst.share * (1 - 0x1p-40);
    PerElement<Real> ulps;
    PerElement<Real> floored;
    int64_t records = 0;
    int64_t rivals = 0;
    for (size_t i = 0; i < count; ++i) {
      const Real error = block.errors[i];
      const Real size = block.sizes[i];
      ulps[i] = format.in_ulps(error, size);
      floored[i] = error / (size + kRelativeErrorFloor);
      records += ((error > known_abs_err) | ((error > known_rel_err * size) & (size > 0)) |
                  (ulps[i] > known_ulp) | (floored[i] > known_floored))
                     ? 1
                     : 0;
      rivals += ((error < nearly_worst * block.bounds[i]) | (error == 0)) ? 0 : 1;
    }
    if (records > 0) add_records(block, ulps, floored);
    floored_error_sum += sum(floored, count);
    int64_t over = 1;
    for (size_t k = 0; k < over_ulps.size() && max_ulp > kUlpBucketLimits[k] && over > 0; ++k) {
      over = 0;
      for (size_t i = 0; i < count; ++i) over += ulps[i] > kUlpBucketLimits[k] ? 1 : 0;
      over_ulps[k] += over;
    }
    return rivals > 0;
  }

  void add_records(const MeasuredBlock<Real>& block, const PerElement<Real>& ulps,
                   const PerElement<Real>& floored) {
    Largest<Real> absolute;
    Largest<Real> relative;
    Largest<Real> most_ulps;
    Largest<Real> most_floored;
    for (size_t i = 0, count = block.elements.count; i < count; ++i) {
      const Real ratio = block.errors[i] / block.sizes[i];
      absolute.add(block.errors[i]);
      relative.add(block.sizes[i] > 0 ? ratio : 0);
      most_ulps.add(ulps[i]);
      most_floored.add(floored[i]);
    }
    max_abs_err = larger(max_abs_err, absolute.value());
    max_rel_err = larger(max_rel_err, relative.value());
    max_ulp = larger(max_ulp, most_ulps.value());
    max_floored_error = larger(max_floored_error, most_floored.value());
  }

  // While no result has an error, the first element that is judged counts as the worst.
  bool has_an_earlier_index(const MeasuredBlock<Real>& block) const {
    const int64_t known = worst.share < 0 ? INT64_MAX : worst.index;
    int64_t earlier = 0;
    for (size_t i = 0, count = block.elements.count; i < count; ++i)
      earlier += ((block.elements.index[i] < known) & (block.bounds[i] != kUnjudged)) ? 1 : 0;
    return earlier > 0;
  }

  void find_worst(const MeasuredBlock<Real>& block, FloatFormat format, Real least_cap) {
    const size_t count = block.elements.count;
    PerElement<Real> shares;
    Largest<Real> largest;
    int64_t over = 0;
    for (size_t i = 0; i < count; ++i) {
      const Real error = block.errors[i];
      const Real bound = block.bounds[i];
      const Real cap = larger(least_cap, kCapUlps * format.ulp(block.sizes[i]));
      over += error <= cap ? 0 : 1;
      const Real of_bound = error / bound;
      const Real share = larger(bound > 0 ? of_bound : Real(HUGE_VAL), error / cap);
      shares[i] = error == 0 ? 0 : share;
      largest.add(shares[i]);
    }
    over_cap += over;
    for (size_t i = 0; i < count && largest.value() >= worst.share; ++i) {
      if (shares[i] < largest.value() || block.bounds[i] == kUnjudged) continue;
      if (!is_worst(shares[i], block.elements.index[i])) continue;
      worst = {shares[i],        block.elements.index[i], std::move(worst.inputs),
               block.results[i], block.expected[i].value, block.bounds[i]};
      if (block.expected.tail[i] != 0) worst.expected += block.expected.tail[i];
      worst.inputs.clear();
      for (const Values<Real>& input : block.elements.inputs) worst.inputs.push_back(input[i]);
    }
  }

  bool is_worst(Real share, int64_t index) const {
    return share > worst.share || (share == worst.share && index < worst.index);
  }

  // The sum is made in lanes, since a compiler may not reorder the additions.
  static Real sum(const PerElement<Real>& terms, size_t count) {
    std::array<Real, 16> lanes{};
    const size_t whole = count - count % lanes.size();
    for (size_t i = 0; i < whole; i += lanes.size()) {
      for (size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] += terms[i + lane];
    }
    const Real rest = std::reduce(terms.begin() + whole, terms.begin() + count);
    return std::reduce(lanes.begin(), lanes.end(), rest);
  }
};

}  // namespace opgauge
