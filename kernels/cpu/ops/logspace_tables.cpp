#include "cpu/ops/logspace_tables.h"

#include <algorithm>
#include <cmath>

namespace aclnn::cpu {
namespace {

// The table gets ratio^0 up to ratio^(count - 1). The result is ratio^count, which also pads it.
double fill_powers(std::array<double, kStrip>& table, double ratio, int64_t count) {
  count = std::min(count, kStrip);
  double power = 1;
  for (int64_t i = 0; i < count; ++i) {
    table[i] = power;
    power *= ratio;
  }
  std::fill(table.begin() + count, table.end(), power);
  return power;
}

}  // namespace

LogSpaceTables::LogSpaceTables(const Sequence& sequence, int64_t steps)
    : terms_(sequence, steps), steps_(steps) {
  if (steps == 1 || !(sequence.base > 0)) return;
  const double log2_ratio = terms_.log2_ratio();
  geometric_ = LogSpaceTerms::can_multiply(log2_ratio, std::min(steps - 1, kSegment));
  if (!geometric_) return;
  const double strip_ratio = fill_powers(ratios_, std::exp2(log2_ratio), steps);
  fill_powers(strip_ratios_, strip_ratio, steps / kStrip + 1);
}

}  // namespace aclnn::cpu
