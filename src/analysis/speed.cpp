#include "analysis/speed.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/statistics.h"
#include "base/text.h"

namespace opgauge {
namespace {

// A case gets at most this multiple of its planned rounds.
constexpr int kMostMultiple = 4;

// Noise multiplies times, so everything here works on their logarithms.
std::vector<double> logarithms(std::span<const double> times) {
  std::vector<double> result;
  for (const double time : times) {
    if (time > 0 && std::isfinite(time)) result.push_back(std::log(time));
  }
  return result;
}

SpeedChange change_from(const Estimate& log_ratio, double threshold, double drift) {
  const double log_drift = std::log(std::clamp(drift, 1 / kMostDrift, kMostDrift));
  const double upper_limit = std::log1p(threshold) + std::max(log_drift, 0.0);
  const double lower_limit = -std::log1p(threshold) + std::min(log_drift, 0.0);
  const double margin = log_ratio.margin();
  return {.ratio = std::exp(log_ratio.value),
          .low = std::exp(log_ratio.value - margin),
          .high = std::exp(log_ratio.value + margin),
          .p_slower = log_ratio.p_above(upper_limit),
          .p_faster = log_ratio.p_below(lower_limit),
          .is_unchanged = log_ratio.value >= lower_limit && log_ratio.value <= upper_limit &&
                          log_ratio.value + margin <= upper_limit + std::log1p(threshold)};
}

}  // namespace

std::optional<SpeedChange> paired_change(std::span<const double> base_us,
                                         std::span<const double> new_us, double threshold) {
  std::vector<double> ratios(std::min(base_us.size(), new_us.size()));
  for (size_t i = 0; i < ratios.size(); ++i) ratios[i] = new_us[i] / base_us[i];
  const std::vector<double> log_ratios = logarithms(ratios);
  if (log_ratios.empty()) return std::nullopt;
  const std::optional<Estimate> estimate = trimmed_mean(log_ratios);
  return estimate ? change_from(*estimate, threshold, 1) : SpeedChange{std::exp(log_ratios[0])};
}

std::optional<SpeedChange> unpaired_change(std::span<const double> base_us,
                                           std::span<const double> new_us, double threshold,
                                           double drift) {
  const std::vector<double> base = logarithms(base_us);
  const std::vector<double> now = logarithms(new_us);
  if (base.empty() || now.empty()) return std::nullopt;
  const std::optional<Estimate> before = trimmed_mean(base);
  const std::optional<Estimate> after = trimmed_mean(now);
  if (!before || !after) return SpeedChange{std::exp(centre_of(now) - centre_of(base))};
  return change_from(difference(*before, *after), threshold, drift);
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

std::optional<std::string> too_many_inconclusive(std::span<const Speed> speeds,
                                                 const GateRules& rules) {
  const auto open = std::ranges::count(speeds, Speed::kInconclusive);
  if (double(open) <= rules.max_inconclusive * double(speeds.size())) return std::nullopt;
  return fmt::format(
      "{} of {} timed cases are inconclusive, and --max-inconclusive is {:g}%; time them with more "
      "rounds or on a quieter machine, or raise --threshold",
      open, speeds.size(), 100 * rules.max_inconclusive);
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
  constexpr int kMostMultipleForSuspects = 8;
  // A p-value below Bonferroni's limit also passes Holm's test, whatever the other cases show.
  const double limit = rules.significance / static_cast<double>(cases);
  // This is tighter than `same` needs, so that a slowdown of twice the threshold seldom gets by.
  const bool is_tight = change.is_unchanged && change.high <= 1 + 1.5 * rules.threshold;
  if (is_tight || change.p_faster <= limit) return false;
  // No case is called slower on its first rounds alone, which one long disturbance could cover.
  if (change.p_slower <= limit) return multiple == 1;
  return multiple < (change.ratio > 1 + rules.threshold ? kMostMultipleForSuspects : kMostMultiple);
}

bool is_too_uncertain(std::span<const double> rounds_us, int multiple, double precision) {
  if (multiple >= kMostMultiple || std::isinf(precision)) return false;
  const std::vector<double> times = logarithms(rounds_us);
  if (times.empty()) return false;
  const std::optional<Estimate> estimate = trimmed_mean(times);
  return !estimate || estimate->margin() > std::log1p(precision);
}

}  // namespace opgauge
