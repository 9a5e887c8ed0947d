#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "golden/formula/column.h"

namespace opgauge {

// A Cell is one element of a StepColumn.
template <class Real>
struct Cell {
  Real value;
  Interval<Real> range;

  static Cell point(Real value) { return {value, {value, value}}; }
  static Cell unknown(Real value) { return {value, Interval<Real>::anything()}; }
  Real radius() const { return larger(range.high - value, value - range.low); }
};

// A Table holds a whole tensor of cells, in row-major order. Several threads may write other cells.
template <class Real>
class Table {
 public:
  static constexpr double kBytesForAPoint = sizeof(Real) + 1;
  static constexpr double kBytesForACell = 3 * sizeof(Real) + 1;

  // The ends are not initialised, so a table of points never touches their memory.
  explicit Table(int64_t size)
      : values_(std::make_unique_for_overwrite<Numbers>(size)),
        ends_(std::make_unique_for_overwrite<Numbers>(2 * size)),
        states_(size, kPoint) {}

  int64_t size() const { return std::ssize(states_); }
  bool has_points() const { return has_points_; }
  const Real* values() const { return values_.get(); }

  Cell<Real> operator[](int64_t i) const {
    if (states_[i] == kPoint) return Cell<Real>::point(values_[i]);
    return {values_[i], {ends_[2 * i], ends_[2 * i + 1], as_number<Real>(states_[i] == kMayBeNan)}};
  }

  void set(int64_t i, const Cell<Real>& cell) {
    values_[i] = cell.value;
    const bool is_nan =
        std::isnan(cell.value) && std::isnan(cell.range.low) && std::isnan(cell.range.high);
    if (is_nan || cell.range.is_just(cell.value)) return;
    ends_[2 * i] = cell.range.low;
    ends_[2 * i + 1] = cell.range.high;
    states_[i] = cell.range.doubt != 0 ? kMayBeNan : kInterval;
    if (has_points_.load(std::memory_order_relaxed)) has_points_ = false;
  }

  void write(int64_t first, const StepColumn<Real>& column, size_t count) {
    if (column.has_points()) return void(std::copy_n(column.value, count, &values_[first]));
    for (size_t i = 0; i < count; ++i) set(first + i, {column.value[i], column[i]});
  }

  StepColumn<Real> gather(std::span<const int64_t> indexes, ColumnBuffer<Real>& out) const {
    // The result of a reduction is often broadcast along a long row.
    if (!indexes.empty() &&
        std::ranges::equal(indexes.first(indexes.size() - 1), indexes.subspan(1))) {
      const Cell<Real> cell = (*this)[indexes.front()];
      std::fill_n(out.value.data(), indexes.size(), cell.value);
      return has_points() ? out.points() : out.fill(cell.range, indexes.size());
    }
    for (size_t i = 0; i < indexes.size(); ++i) out.value[i] = values_[indexes[i]];
    if (has_points()) return out.points();
    for (size_t i = 0; i < indexes.size(); ++i) out.set(i, (*this)[indexes[i]].range);
    return out.column();
  }

 private:
  using Numbers = Real[];  // NOLINT(*-avoid-c-arrays): only an array can stay uninitialised.
  enum State : uint8_t { kPoint, kInterval, kMayBeNan };

  std::unique_ptr<Numbers> values_;
  std::unique_ptr<Numbers> ends_;
  std::vector<State> states_;
  std::atomic<bool> has_points_ = true;
};

template <class Real>
using TablePointer = std::shared_ptr<const Table<Real>>;

}  // namespace opgauge
