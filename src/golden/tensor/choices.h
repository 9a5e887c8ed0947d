#pragma once

#include <algorithm>
#include <vector>

#include "formula/formula.h"
#include "golden/tensor/table.h"

// These pick an element, or its index, and round nothing.
namespace opgauge {

// This accumulator gives the largest or the smallest. It keeps NaN.
template <class Real>
class Extreme {
 public:
  explicit Extreme(bool is_largest)
      : sign_(is_largest ? 1 : -1), best_(Cell<Real>::point(-sign_ * Interval<Real>::kInfinity)) {}

  void add(const Cell<Real>& cell) {
    const auto keep = [&](Real& best, Real x) {
      // A new extreme is rare, so a branch is quicker than a chain of selections.
      if (!(sign_ * x <= sign_ * best)) [[unlikely]]
        best = std::isnan(best) && !std::isnan(x) ? best : x;
    };
    keep(best_.value, cell.value);
    keep(best_.range.low, cell.range.low);
    keep(best_.range.high, cell.range.high);
    best_.range.doubt = larger(best_.range.doubt, cell.range.doubt);
  }
  Cell<Real> result() const { return best_; }

 private:
  Real sign_;
  Cell<Real> best_;
};

// This accumulator gives the lower of the middle elements.
template <class Real>
class Median {
 public:
  explicit Median(bool skips_nan) : skips_nan_(skips_nan) {}

  void add(const Cell<Real>& cell) {
    const bool is_nan = std::isnan(cell.value) && std::isnan(cell.range.low);
    has_nan_ |= is_nan && !skips_nan_;
    is_unknown_ |= !is_nan && (cell.range.may_be_nan() || std::isnan(cell.value));
    if (!is_nan && !is_unknown_) cells_.push_back(cell);
  }

  Cell<Real> result() {
    if (is_unknown_) return Cell<Real>::unknown(0);
    if (has_nan_ || cells_.empty()) return Cell<Real>::point(Interval<Real>::kNan);
    const auto middle_by = [&](auto field) {
      const auto middle = cells_.begin() + (std::ssize(cells_) - 1) / 2;
      std::ranges::nth_element(cells_, middle, {}, field);
      return field(*middle);
    };
    return {middle_by([](const Cell<Real>& cell) { return cell.value; }),
            {middle_by([](const Cell<Real>& cell) { return cell.range.low; }),
             middle_by([](const Cell<Real>& cell) { return cell.range.high; })}};
  }

 private:
  bool skips_nan_;
  bool has_nan_ = false;
  bool is_unknown_ = false;
  std::vector<Cell<Real>> cells_;
};

// An IndexSearch finds where along an axis a tensor holds each target. If the targets have the
// shape of the tensor, they are a running extreme, and each is found at its own place or before it.
template <class Real>
class IndexSearch {
 public:
  IndexSearch(const Step& step, const Shape& shape, TablePointer<Real> elements,
              TablePointer<Real> targets)
      : elements_(std::move(elements)),
        targets_(std::move(targets)),
        prefers_last_(step.text == "last"),
        // Where rounding decides what is equal, nobody can say which is the first.
        takes_any_(step.text == "any" || !elements_->has_points()),
        is_running_(step.view.shape == shape) {
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (std::ranges::count(step.axes, axis) > 0) length_ *= shape[axis];
      if (!step.axes.empty() && axis > step.axes.back()) stride_ *= shape[axis];
    }
  }

  TablePointer<Real> find_all() const {
    auto found = std::make_shared<Table<Real>>(targets_->size());
    std::vector<Interval<Real>> latest(is_running_ && found->size() > 0 ? stride_ : 0);
    for (int64_t target = 0; target < found->size(); ++target) {
      const int64_t end = end_of(target);
      // A running extreme that has not changed is also where it was.
      const bool is_new = !is_running_ || end == 1 ||
                          !may_be_equal((*targets_)[target - stride_], (*targets_)[target]);
      Interval<Real> places = is_new ? Interval<Real>{Real(length_), -1} : latest[target % stride_];
      for (int64_t place = is_running_ ? end - 1 : 0; place < end; ++place) {
        if (holds(target, place)) places = {smaller(places.low, Real(place)), Real(place)};
      }
      if (is_running_) latest[target % stride_] = places;
      const Real chosen = prefers_last_ ? places.high : places.low;
      found->set(target, places.high < 0 ? Cell<Real>::unknown(0)
                                         : (takes_any_ ? Cell<Real>{chosen, places}
                                                       : Cell<Real>::point(chosen)));
    }
    return found;
  }

  bool takes_any() const { return takes_any_; }

  bool holds(int64_t target, int64_t place) const {
    if (place < 0 || place >= end_of(target)) return false;
    const int64_t row = target / (stride_ * (is_running_ ? length_ : 1));
    return may_be_equal((*elements_)[(row * length_ + place) * stride_ + target % stride_],
                        (*targets_)[target]);
  }

 private:
  int64_t end_of(int64_t target) const {
    return is_running_ ? target / stride_ % length_ + 1 : length_;
  }
  static bool may_be_equal(const Cell<Real>& a, const Cell<Real>& b) {
    return is_equal(a.range, b.range).high != 0 || (a.range.may_be_nan() && b.range.may_be_nan());
  }

  TablePointer<Real> elements_;
  TablePointer<Real> targets_;
  bool prefers_last_;
  bool takes_any_;
  bool is_running_;
  int64_t length_ = 1;
  int64_t stride_ = 1;
};

}  // namespace opgauge
