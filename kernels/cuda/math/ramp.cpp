#include "cuda/math/ramp.h"

#include <algorithm>
#include <limits>

namespace aclnn::cuda {

Ramp::Ramp(const Sequence& sequence, int64_t steps)
    : start_(sequence.start), end_(sequence.end), intervals_(steps - 1), origin_(start_) {
  using Wide = long double;
  static_assert(std::numeric_limits<Wide>::digits >= 64);

  if (intervals_ == 0) return;
  if (!std::isfinite(start_ + end_)) {
    origin_ = start_ + end_;  // what every term between the ends is
    return;
  }
  const auto intervals = static_cast<Wide>(intervals_);
  const Wide rise = Wide{end_} - start_;
  if (rise != 0) origin_index_ = std::llrint(std::clamp<Wide>(-start_ / rise, 0, 1) * intervals);
  const auto index = static_cast<Wide>(origin_index_);
  origin_ = static_cast<double>((start_ * (intervals - index) + end_ * index) / intervals);
  step_ = static_cast<double>(rise / intervals);
  wrapped_start_ = std::fmod(start_, static_cast<double>(2 * intervals_));
  wrapped_end_ = std::fmod(end_, static_cast<double>(2 * intervals_));
}

}  // namespace aclnn::cuda
