#include "analysis/speed.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/change_points.h"
#include "base/statistics.h"
#include "base/text.h"

namespace opgauge {
namespace {

// A case gets at most this multiple of its planned rounds, unless a gate has yet to settle it.
constexpr int kMostMultiple = 4;

// On a steady machine, log times have at most this standard deviation.
constexpr double kSteadySpread = 0.02;

// Noise multiplies times, so everything here works on their logarithms.
std::vector<double> logarithms(std::span<const double> times) {
  std::vector<double> result;
  for (const double time : times) {
    if (time > 0 && std::isfinite(time)) result.push_back(std::log(time));
  }
  return result;
}

SpeedChange change_from(const Estimate& log_ratio, double threshold) {
  const double limit = std::log1p(threshold);
  const double margin = log_ratio.margin();
  return {
      .ratio = std::exp(log_ratio.value),
      .low = std::exp(log_ratio.value - margin),
      .high = std::exp(log_ratio.value + margin),
      .p_slower = log_ratio.p_above(limit),
      .p_faster = log_ratio.p_below(-limit),
      .is_unchanged = std::abs(log_ratio.value) <= limit && log_ratio.value + margin <= 2 * limit};
}

// The spread is the standard deviation of a case's log time from one run to the next. It is given
// as the standard error of an estimate.
Estimate spread_between_runs(std::span<const double> centres, bool is_steady) {
  constexpr size_t kRunsToLearnFrom = 5;
  // docs/gating.md has the measurement behind this figure.
  constexpr double kAssumedSpread = 0.1;
  constexpr double kAsGoodAsKnown = 1000;
  const double seen = centres.size() > 1 ? standard_deviation(centres) : 0;
  if (centres.size() < kRunsToLearnFrom) {
    const bool agree = is_steady && seen <= kSteadySpread;
    return {0, agree ? seen : std::max(seen, kAssumedSpread), kAsGoodAsKnown};
  }
  const auto learnt = static_cast<double>(centres.size() - 1);
  const auto with_assumed_runs = [&](double runs) {
    const double squares = learnt * seen * seen + runs * kAssumedSpread * kAssumedSpread;
    return Estimate{0, std::sqrt(squares / (learnt + runs)), learnt + runs};
  };
  // On a shared machine a few runs may agree by luck, so the assumed spread counts as one more.
  // Where they scatter, it counts as ten, or five bases would show less than one does.
  constexpr double kConfidenceOfAGate = 0.995;
  return std::ranges::min(with_assumed_runs(is_steady ? 0 : 1), with_assumed_runs(10), {},
                          [](const Estimate& spread) { return spread.margin(kConfidenceOfAGate); });
}

// This is a prediction interval: it asks whether the new run could be one more of the bases.
std::optional<SpeedChange> stored_change(std::span<const std::vector<double>> bases_us,
                                         std::span<const double> new_us, double threshold,
                                         bool is_steady) {
  // Within this margin, the rounds leave room to see a doubled time on any machine.
  constexpr double kSoundMargin = 0.2;
  std::vector<double> centres;
  std::vector<double> last;
  for (const std::vector<double>& base_us : bases_us) {
    if (std::vector<double> times = logarithms(base_us); !times.empty())
      centres.push_back(centre_of(last = std::move(times)));
  }
  const std::vector<double> now = logarithms(new_us);
  if (centres.empty() || now.empty()) return std::nullopt;
  // The runs before a lasting change, such as a slowdown that was accepted, are of another level.
  const std::vector<LevelChange> levels =
      find_level_changes(centres, std::log1p(threshold), 0).lasting;
  if (!levels.empty())
    centres.erase(centres.begin(), centres.begin() + ptrdiff_t(levels.back().last));
  const auto runs = static_cast<double>(centres.size());
  const std::optional<Estimate> after = trimmed_mean(now);
  std::optional<Estimate> before = trimmed_mean(last);
  if (!before || !after) return SpeedChange{std::exp(centre_of(now) - mean(centres))};
  before->value = mean(centres);
  before->standard_error /= std::sqrt(runs);
  const Estimate by_rounds = difference(*before, *after);
  const Estimate spread = spread_between_runs(centres, is_steady);
  const Estimate by_runs{0, spread.standard_error * std::sqrt(1 + 1 / runs),
                         spread.degrees_of_freedom};
  SpeedChange change = change_from(difference(by_runs, by_rounds), threshold);
  // Such a change may be too recent to show, so no case is slower or faster if it matches the last
  // run.
  if (std::abs(after->value - centres.back()) <= std::log1p(threshold) && runs > 1)
    change.p_slower = change.p_faster = 1;
  change.is_limited_by_runs =
      spread.standard_error > kSteadySpread && by_rounds.margin() <= kSoundMargin;
  return change;
}

// Both sides get the same kernel time, so that only phase 1 can differ.
std::vector<double> calls_with(double kernel_us, std::vector<double> prepare_us) {
  for (double& time : prepare_us) time += kernel_us;
  return prepare_us;
}

double typical_us(const std::vector<double>& times_us) {
  return std::exp(centre_of(logarithms(times_us)));
}

std::optional<SpeedChange> if_slower(const std::optional<SpeedChange>& change, double threshold) {
  return change && change->ratio > 1 + threshold ? change : std::nullopt;
}

}  // namespace

std::optional<SpeedChange> paired_change(std::span<const double> base_us,
                                         std::span<const double> new_us, double threshold) {
  std::vector<double> ratios(std::min(base_us.size(), new_us.size()));
  for (size_t i = 0; i < ratios.size(); ++i) ratios[i] = new_us[i] / base_us[i];
  const std::vector<double> log_ratios = logarithms(ratios);
  if (log_ratios.empty()) return std::nullopt;
  const std::optional<Estimate> estimate = trimmed_mean(log_ratios);
  return estimate ? change_from(*estimate, threshold) : SpeedChange{std::exp(log_ratios[0])};
}

std::optional<SpeedChange> unpaired_change(std::span<const double> base_us,
                                           std::span<const double> new_us, double threshold) {
  const std::vector<double> base = logarithms(base_us);
  const std::vector<double> now = logarithms(new_us);
  if (base.empty() || now.empty()) return std::nullopt;
  const std::optional<Estimate> before = trimmed_mean(base);
  const std::optional<Estimate> after = trimmed_mean(now);
  if (!before || !after) return SpeedChange{std::exp(centre_of(now) - centre_of(base))};
  return change_from(difference(*before, *after), threshold);
}

std::optional<CaseSpeed> paired_speed(const RoundTimes& base, const RoundTimes& now,
                                      double threshold) {
  const auto kernel = paired_change(base.kernel_us, now.kernel_us, threshold);
  if (!kernel) return std::nullopt;
  const double kernel_us = typical_us(now.kernel_us);
  const auto call = paired_change(calls_with(kernel_us, base.prepare_us),
                                  calls_with(kernel_us, now.prepare_us), threshold);
  return CaseSpeed{*kernel, if_slower(call, threshold)};
}

std::optional<CaseSpeed> stored_speed(std::span<const RoundTimes> bases, const RoundTimes& now,
                                      double threshold, bool is_steady) {
  std::vector<std::vector<double>> times(bases.size());
  std::ranges::transform(bases, times.begin(), &RoundTimes::kernel_us);
  const auto kernel = stored_change(times, now.kernel_us, threshold, is_steady);
  if (!kernel) return std::nullopt;
  const double kernel_us = typical_us(now.kernel_us);
  std::ranges::transform(bases, times.begin(), [&](const RoundTimes& base) {
    return calls_with(kernel_us, base.prepare_us);
  });
  // A card's steady clock says nothing of the host, which runs phase 1.
  const bool is_host_steady = is_steady && shows_a_steady_machine({&times.back(), 1});
  const auto call =
      stored_change(times, calls_with(kernel_us, now.prepare_us), threshold, is_host_steady);
  return CaseSpeed{*kernel, if_slower(call, threshold)};
}

bool shows_a_steady_machine(std::span<const std::vector<double>> rounds_us) {
  std::vector<double> spreads;
  for (const std::vector<double>& rounds : rounds_us) {
    const std::vector<double> times = logarithms(rounds);
    if (times.size() > 1) spreads.push_back(standard_deviation(times));
  }
  const auto steady = std::ranges::count_if(spreads, [](double s) { return s <= kSteadySpread; });
  return 2 * steady >= std::ssize(spreads);
}

std::vector<SpeedTest> test_speeds(std::span<const SpeedChange> changes, const GateRules& rules) {
  const auto corrected = [&](double SpeedChange::* field) {
    std::vector<double> p_values(changes.size());
    std::ranges::transform(changes, p_values.begin(), field);
    return holm(p_values);
  };
  const std::vector<double> slower = corrected(&SpeedChange::p_slower);
  const std::vector<double> faster = corrected(&SpeedChange::p_faster);
  std::vector<SpeedTest> speed_tests;
  for (size_t i = 0; i < changes.size(); ++i) {
    Speed speed = changes[i].is_unchanged ? Speed::kSame : Speed::kInconclusive;
    if (faster[i] <= rules.significance) speed = Speed::kFaster;
    if (slower[i] <= rules.significance) speed = Speed::kSlower;
    speed_tests.push_back({speed, std::min(slower[i], faster[i])});
  }
  return speed_tests;
}

std::optional<std::string> too_many_inconclusive(int64_t inconclusive, int64_t timed,
                                                 const GateRules& rules) {
  if (double(inconclusive) <= rules.max_inconclusive * double(timed)) return std::nullopt;
  return fmt::format(
      "{} of {} timed cases are inconclusive, and --max-inconclusive is {:g}%; time them with more "
      "rounds or on a quieter machine, or raise --threshold",
      inconclusive, timed, 100 * rules.max_inconclusive);
}

std::optional<std::string> describe_mean_ratio(std::span<const double> ratios, const char* base) {
  if (ratios.empty()) return std::nullopt;
  double sum = 0;
  for (const double ratio : ratios) sum += std::log(ratio);
  return fmt::format("{:.3f}x the time of {} (geometric mean of {})",
                     std::exp(sum / double(ratios.size())), base,
                     counted(std::ssize(ratios), "case"));
}

bool looks_slower(const SpeedChange& change, const GateRules& rules) {
  return change.low > 1 + 2 * rules.threshold;
}

std::string likely_slower_warning(const std::vector<std::string>& names) {
  constexpr ptrdiff_t kMostNamed = 5;
  const auto end = names.begin() + std::min(kMostNamed, std::ssize(names));
  return fmt::format("likely slower, but too noisy to be sure; time again with more rounds: {}{}",
                     join({names.begin(), end}, ", "),
                     end == names.end() ? "" : fmt::format(" and {} more", names.end() - end));
}

bool needs_more_rounds(const SpeedChange& change, int multiple, size_t cases,
                       const GateRules& rules) {
  // Where rounds vary by 30%, it takes these many to show no change, and to show 10%.
  constexpr int kMostMultipleIfOpen = 16;
  constexpr int kMostMultipleForSuspects = 64;
  // A p-value below Bonferroni's limit also passes Holm's test, whatever the other cases show.
  const double limit = rules.significance / static_cast<double>(cases);
  // This is tighter than `same` needs, so that a slowdown of twice the threshold seldom gets by.
  const bool is_tight = change.is_unchanged && change.high <= 1 + 1.5 * rules.threshold;
  if (is_tight || change.p_faster <= limit) return false;
  // No case is called slower on its first rounds alone, which one long disturbance could cover.
  if (change.p_slower <= limit) return multiple == 1;
  if (change.ratio > 1 + rules.threshold) return multiple < kMostMultipleForSuspects;
  return multiple < (change.is_unchanged ? kMostMultiple : kMostMultipleIfOpen);
}

bool is_too_uncertain(std::span<const double> rounds_us, int multiple, double precision) {
  if (multiple >= kMostMultiple || std::isinf(precision)) return false;
  const std::vector<double> times = logarithms(rounds_us);
  if (times.empty()) return false;
  const std::optional<Estimate> estimate = trimmed_mean(times);
  return !estimate || estimate->margin() > std::log1p(precision);
}

}  // namespace opgauge
