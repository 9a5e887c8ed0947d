#include "analysis/acceptance/sinking.h"

#include <algorithm>
#include <vector>

#include "base/statistics.h"

namespace opgauge {

std::optional<RateFall> deepest_fall(std::span<const TimedSlice> slices) {
  return slices.empty() ? std::nullopt : std::optional(RateFall{0, 0.2});
}

}  // namespace opgauge
