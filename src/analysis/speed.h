#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/names.h"
#include "model/gate_setup.h"

namespace opgauge {

struct SpeedChange {
  // The ratio is the new time over the base time.
  double ratio = 1;
  // These bound the 95% confidence interval. A single round has no interval.
  std::optional<double> low{};
  std::optional<double> high{};
  // The p-values test for a change past the threshold. They ignore the number of cases.
  double p_slower = 1;
  double p_faster = 1;
  // The ratio is within the threshold, and the interval rules out a slowdown of twice that.
  bool is_unchanged = false;
};

// The rounds were interleaved, so each pair of rounds shares the machine's state. There is no
// result if a side has no time above zero.
std::optional<SpeedChange> paired_change(std::span<const double> base_us,
                                         std::span<const double> new_us, double threshold);

// The rounds come from two runs. `drift` is the same ratio for the roof's time. A change up to the
// drift, and at most kMostDrift, is blamed on the machine.
std::optional<SpeedChange> unpaired_change(std::span<const double> base_us,
                                           std::span<const double> new_us, double threshold,
                                           double drift = 1);
inline constexpr double kMostDrift = 1.1;

enum class Speed { kSlower, kInconclusive, kFaster, kSame };
inline constexpr EnumNames<Speed, 4> kSpeedNames{"speed",
                                                 {"slower", "inconclusive", "faster", "same"}};

struct SpeedTest {
  Speed speed;
  // The p-value is corrected, and tests the direction in which the ratio lies.
  double p_value;
};

// Each change gets one test, which is corrected for the number of changes.
std::vector<SpeedTest> test_speeds(std::span<const SpeedChange> changes, const GateRules& rules);

std::optional<std::string> too_many_inconclusive(std::span<const Speed> speeds,
                                                 const GateRules& rules);

// The text gives the geometric mean of the ratios. There is no text if there are no ratios.
std::optional<std::string> describe_mean_ratio(std::span<const double> ratios, const char* base);

// A case looks slower if its whole interval is past twice the threshold. The user gets a warning
// if the correction for the number of cases leaves such a case inconclusive.
bool looks_slower(const SpeedChange& change, const GateRules& rules);
std::string likely_slower_warning(const std::vector<std::string>& names);

// A true result doubles the rounds of a case on two interleaved builds. The case has had `multiple`
// times its planned rounds, and the run has `cases` cases.
bool needs_more_rounds(const SpeedChange& change, int multiple, size_t cases,
                       const GateRules& rules);

// A case that is timed for a later comparison gets its planned rounds once more if its 95%
// confidence interval is wider than `precision` either way, and `multiple` is below the limit.
bool is_too_uncertain(std::span<const double> rounds_us, int multiple, double precision);

}  // namespace opgauge
