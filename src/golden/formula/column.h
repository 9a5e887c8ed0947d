#pragma once

#include <algorithm>

#include "golden/expected.h"
#include "golden/formula/interval.h"

namespace opgauge {

// A StepColumn has the exact value and the interval of one step, for each element of a block. A
// complex step is a disc instead: its centre is value + i * low, and its radius is high.
template <class Real>
struct StepColumn {
  const Real* value;
  const Real* low;
  const Real* high;
  const Real* doubt;
  // If this is set, every end is known to be a number that is far from overflow.
  bool is_ordinary = false;

  // In a column of points, no element has any error, so only the values need to be computed.
  static StepColumn of_points(const Real* values) { return {values, values, values, zeros()}; }
  bool has_points() const { return low == value; }
  // Such a column has no array of doubts to be read.
  bool is_free_of_doubt() const { return doubt == zeros(); }

  Interval<Real> operator[](size_t i) const { return {low[i], high[i], doubt[i]}; }

  static const Real* zeros() {
    static const PerElement<Real> all{};
    return all.data();
  }
};

// A step writes its column here.
template <class Real>
struct ColumnBuffer {
  PerElement<Real> value;
  PerElement<Real> low;
  PerElement<Real> high;
  PerElement<Real> doubt;

  Interval<Real> at(size_t i) const { return {low[i], high[i], doubt[i]}; }
  void set(size_t i, Interval<Real> interval) {
    low[i] = interval.low;
    high[i] = interval.high;
    doubt[i] = interval.doubt;
  }
  StepColumn<Real> column() const { return {value.data(), low.data(), high.data(), doubt.data()}; }
  StepColumn<Real> column_without_doubt(bool is_ordinary) const {
    return {value.data(), low.data(), high.data(), StepColumn<Real>::zeros(), is_ordinary};
  }
  // Every element gets this interval.
  StepColumn<Real> fill(Interval<Real> interval, size_t count) {
    std::fill_n(low.data(), count, interval.low);
    std::fill_n(high.data(), count, interval.high);
    if (interval.doubt == 0) return column_without_doubt(false);
    std::fill_n(doubt.data(), count, interval.doubt);
    return column();
  }
  StepColumn<Real> points() const { return StepColumn<Real>::of_points(value.data()); }
};

// These are the operands of one step over one block.
template <class Real>
struct StepInputs {
  size_t count;
  std::array<StepColumn<Real>, 3> columns;
  std::array<Kind, 3> kinds;
};

}  // namespace opgauge
