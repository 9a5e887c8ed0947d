#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/names.h"
#include "model/gate_setup.h"
#include "model/latency.h"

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
  // The rounds are sound, and only the spread between runs keeps the interval wide.
  bool is_limited_by_runs = false;
};

// The rounds were interleaved, so each pair of rounds shares the machine's state. There is no
// result if a side has no time above zero.
std::optional<SpeedChange> paired_change(std::span<const double> base_us,
                                         std::span<const double> new_us, double threshold);

// The rounds come from two devices, and nothing is allowed for the spread between runs.
std::optional<SpeedChange> unpaired_change(std::span<const double> base_us,
                                           std::span<const double> new_us, double threshold);

struct CaseSpeed {
  SpeedChange kernel;
  // This is what phase 1 alone does to the time of a whole call. Only a slowdown past the threshold
  // is noted, so a phase 1 that is tiny beside its kernel may vary as it likes.
  std::optional<SpeedChange> phase_one{};
};

std::optional<CaseSpeed> paired_speed(const RoundTimes& base, const RoundTimes& now,
                                      double threshold);

// Each of `bases` is from a run of its own. The interval also covers the spread between runs, which
// is learnt from enough bases, and is otherwise assumed unless the machine was steady.
std::optional<CaseSpeed> stored_speed(std::span<const RoundTimes> bases, const RoundTimes& now,
                                      double threshold, bool is_steady);

// Each item has the rounds of one case. They show a steady machine if the typical case hardly
// varies.
bool shows_a_steady_machine(std::span<const std::vector<double>> rounds_us);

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

std::optional<std::string> too_many_inconclusive(int64_t inconclusive, int64_t timed,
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
