// Evenly spaced numbers from start to end, both of which fit fp32.
#pragma once

#include <cmath>
#include <cstdint>

#include "api/plan.h"
#include "cuda/math/pair.h"

namespace aclnn::cuda {

// A 24-bit end times a 40-bit index is exact in the host's long double.
constexpr int64_t kMaxSteps = int64_t{1} << 40;

enum class Parity { kEven, kOdd, kFraction };

// Terms are counted from the one nearest zero, so nothing cancels: each has a relative error under
// 2^-50, and a term that is 0 comes out as 0.
class Ramp {
 public:
  Ramp(const Sequence& sequence, int64_t steps);

  double step() const { return step_; }

  // For finite ends.
  ACLNN_INLINE double along(int64_t index) const {
    return std::fma(static_cast<double>(index - origin_index_), step_, origin_);
  }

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
  double start_;
  double end_;
  int64_t intervals_;
  int64_t origin_index_ = 0;
  double origin_;
  double step_ = 0;
  // The ends modulo 2 * intervals_, which changes every term by an even number.
  double wrapped_start_ = 0;
  double wrapped_end_ = 0;
};

}  // namespace aclnn::cuda
