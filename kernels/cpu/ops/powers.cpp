#include "cpu/ops/powers.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace aclnn::cpu {
namespace {

using Wide = long double;
static_assert(std::numeric_limits<Wide>::digits >= 64);

// If a segment spans no more binades than this, then an anchor that leaves the range of double
// means that the whole segment is outside that of fp32.
constexpr double kMaxSegmentBinades = 800;

enum class Parity { kEven, kOdd, kFraction };

// (from_start + from_end) / intervals, with all three exact, so ends may cancel without loss.
struct Exponent {
  Wide from_start;
  Wide from_end;
  Wide intervals;

  double value() const { return static_cast<double>((from_start + from_end) / intervals); }

  Parity parity() const {
    const Wide a = std::fmod(from_start, 2 * intervals);
    const Wide b = std::fmod(from_end, 2 * intervals);
    const Wide sum = a + b;
    const bool is_exact = sum - a == b && sum - b == a;
    const Wide rest = std::abs(std::fmod(sum, 2 * intervals));
    if (!is_exact || (rest != 0 && rest != intervals)) return Parity::kFraction;
    return rest == 0 ? Parity::kEven : Parity::kOdd;
  }
};

// Fills the table with ratio^0 up to ratio^(count - 1), pads it with ratio^count, and returns that.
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

Powers::Powers(const Sequence& sequence, int64_t steps)
    : sequence_(sequence), intervals_(steps - 1) {
  if (intervals_ == 0 || !(sequence.base > 0)) return;
  const double binades_per_step =
      (sequence.end - sequence.start) / static_cast<double>(intervals_) * std::log2(sequence.base);
  const auto longest_run = static_cast<double>(std::min(intervals_, kSegment));
  // False too if an argument is infinite or NaN.
  geometric_ = std::abs(binades_per_step) * longest_run <= kMaxSegmentBinades;
  if (!geometric_) return;
  const double strip_ratio = fill_powers(ratios_, std::exp2(binades_per_step), steps);
  fill_powers(strip_ratios_, strip_ratio, steps / kStrip + 1);
}

bool Powers::is_monotonic() const { return !std::signbit(sequence_.base); }

double Powers::at(int64_t index) const {
  const auto [start, end, base] = sequence_;
  if (index == 0) return std::pow(base, start);
  if (index == intervals_) return std::pow(base, end);
  const Exponent exponent{.from_start = start * static_cast<Wide>(intervals_ - index),
                          .from_end = end * static_cast<Wide>(index),
                          .intervals = static_cast<Wide>(intervals_)};
  const double value = exponent.value();
  if (!std::signbit(base) || !std::isfinite(value)) return std::pow(base, value);

  // Rounding the exponent to a double could change whether it is odd, or an integer at all.
  const Parity parity = exponent.parity();
  if (parity == Parity::kFraction && base != 0 && std::isfinite(base)) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  const double magnitude = std::pow(-base, value);
  return parity == Parity::kOdd ? -magnitude : magnitude;
}

}  // namespace aclnn::cpu
