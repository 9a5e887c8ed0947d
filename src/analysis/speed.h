#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/names.h"
#include "model/gate_setup.h"

namespace opgauge {

// How the time of one case has changed.
struct SpeedChange {
  double ratio = 1;  // new over base
  // The 95% confidence interval. A single round has none.
  std::optional<double> low{};
  std::optional<double> high{};
  // Against a change of no more than the threshold, and not yet corrected for the number of cases.
  double p_slower = 1;
  double p_faster = 1;
  // The ratio is within the threshold, and the interval rules out a slowdown of twice that.
  bool is_level = false;
};

// From rounds that were timed in turns, so that each pair shares the machine's state.
// Nothing if a side has no time above zero.
std::optional<SpeedChange> paired_change(std::span<const double> base_us,
                                         std::span<const double> new_us, double threshold);

// From two runs. `drift` is the same ratio for the roof's time: as far as it goes, up to
// kMostDrift, a change is put down to the machine.
std::optional<SpeedChange> unpaired_change(std::span<const double> base_us,
                                           std::span<const double> new_us, double threshold,
                                           double drift = 1);
inline constexpr double kMostDrift = 1.1;

enum class Speed { kSlower, kInconclusive, kFaster, kSame };
inline constexpr EnumNames<Speed, 4> kSpeedNames{"speed",
                                                 {"slower", "inconclusive", "faster", "same"}};

struct SpeedTest {
  Speed speed;
  double p_value;  // corrected, for the direction in which the ratio lies
};

// One for each change, corrected for their number.
std::vector<SpeedTest> test_speeds(std::span<const SpeedChange> changes, const GateRules& rules);

// What to tell the user if too many of these are inconclusive.
std::optional<std::string> blindness(std::span<const Speed> speeds, const GateRules& rules);

// Its interval alone is past twice the threshold. Where the correction for the number of cases
// leaves it inconclusive, the user should hear of it, in the words of name_suspects().
bool looks_slower(const SpeedChange& change, const GateRules& rules);
std::string name_suspects(const std::vector<std::string>& names);

// Whether to double the rounds of a case that two builds take turns at. It has had `multiple`
// times its planned rounds, and is one of `cases`.
bool needs_more_rounds(const SpeedChange& change, int multiple, size_t cases,
                       const GateRules& rules);

// Whether a case that is timed for a later comparison should have its planned rounds once more: its
// 95% confidence interval is wider than `precision` either way, and it has not had its share yet.
bool is_too_uncertain(std::span<const double> rounds_us, int multiple, double precision);

}  // namespace opgauge
