// Evenly spaced numbers from start to end, both of which fit fp32.
#pragma once

#include <cmath>
#include <cstdint>

#include "api/plan.h"
#include "common/line.h"
#include "common/pair.h"

namespace aclnn::cuda {

enum class Parity { kEven, kOdd, kFraction };

// Each term has a relative error under 2^-50, and one that is 0 comes out as 0.
class Ramp {
 public:
  Ramp(const Sequence& sequence, int64_t steps)
      : line_({.start = sequence.start, .end = sequence.end}, steps),
        start_(sequence.start),
        end_(sequence.end),
        intervals_(steps - 1),
        wrapped_start_(std::fmod(start_, static_cast<double>(2 * intervals_))),
        wrapped_end_(std::fmod(end_, static_cast<double>(2 * intervals_))) {}

  double step() const { return line_.step(); }

  // For finite ends.
  ACLNN_INLINE double along(int64_t index) const { return line_.rough(line_.offset_of(index)); }

  ACLNN_INLINE double at(int64_t index) const {
    if (index == 0) return start_;
    return index == intervals_ ? end_ : along(index);
  }

  ACLNN_INLINE bool is_end(int64_t index) const { return index == 0 || index == intervals_; }

  // Of the exact term, which at() may have rounded. For finite ends, and an index between them.
  ACLNN_INLINE Parity parity(int64_t index) const {
    const auto intervals = static_cast<double>(intervals_);
    const Pair from_start = exact_product(wrapped_start_, static_cast<double>(intervals_ - index));
    const Pair from_end = exact_product(wrapped_end_, static_cast<double>(index));
    const double nearest = std::rint((from_start.high + from_end.high) / intervals);
    if (!sums_to_zero(from_start, from_end, exact_product(-nearest, intervals))) {
      return Parity::kFraction;
    }
    return static_cast<int64_t>(nearest) % 2 == 0 ? Parity::kEven : Parity::kOdd;
  }

 private:
  Line line_;
  double start_;
  double end_;
  int64_t intervals_;
  // The ends modulo 2 * intervals_, which changes every term by an even number.
  double wrapped_start_;
  double wrapped_end_;
};

}  // namespace aclnn::cuda
