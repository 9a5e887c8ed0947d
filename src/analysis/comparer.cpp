#include "analysis/comparer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/statistics.h"
#include "base/text.h"

namespace opgauge {
namespace {

using enum Finding;

Finding finding_for(Speed speed) {
  constexpr std::array kFindings = {kSlower, kInconclusive, kFaster, kSame};
  return kFindings.at(static_cast<size_t>(speed));
}

void add_speed_tests(std::vector<CaseChange>& cases, const GateRules& rules) {
  std::vector<SpeedChange> changes;
  for (const CaseChange& change : cases) {
    if (change.speed) changes.push_back(*change.speed);
    if (change.phase_one) changes.push_back(*change.phase_one);
  }
  const std::vector<SpeedTest> speed_tests = test_speeds(changes, rules);
  auto speed_test = speed_tests.begin();
  for (CaseChange& change : cases) {
    if (change.speed) change.speed_test = *speed_test++;
    if (change.phase_one) {
      const SpeedTest of_phase_one = *speed_test++;
      if (of_phase_one.speed < change.speed_test.value().speed) change.speed_test = of_phase_one;
      if (change.detail.empty()) change.detail = change.phase_one_detail;
    }
    if (change.speed_test)
      change.finding = std::min(change.finding, finding_for(change.speed_test->speed));
  }
}

// The worst finding comes first, and among the cases that are or may be slower the slowest does.
std::pair<Finding, double> rank_of(const CaseChange& change) {
  const bool is_by_ratio = change.finding == kSlower || (change.finding == kInconclusive &&
                                                         change.speed && change.speed->ratio > 1);
  return {change.finding, is_by_ratio && change.speed ? -change.speed->ratio : 0};
}

std::string count_findings(const std::vector<CaseChange>& cases, Finding first, Finding last) {
  std::vector<std::string> counts;
  for (auto i = static_cast<int>(first); i <= static_cast<int>(last); ++i) {
    const auto count = std::ranges::count(cases, Finding(i), &CaseChange::finding);
    const bool is_noun =
        Finding(i) == kNewFailure || Finding(i) == kWorseError || Finding(i) == kKnownFailure;
    if (count > 0)
      counts.push_back(fmt::format("{} {}{}", count, kFindingNames[Finding(i)],
                                   is_noun && count > 1 ? "s" : ""));
  }
  return join(counts, ", ");
}

std::string describe(const CaseChange& change) {
  std::string detail = change.detail;
  if (change.finding == kSlower && change.phase_one) {
    detail = change.phase_one_detail;
  } else if (change.finding == kSlower) {
    detail = fmt::format("{:.2f}x the time, between {:.2f}x and {:.2f}x", change.speed->ratio,
                         change.speed->low.value(), change.speed->high.value());
  }
  return fmt::format("{} on {}: {}: {}", change.case_id, change.backend,
                     kFindingNames[change.finding], detail);
}

}  // namespace

std::string number_cell(std::optional<double> value) {
  return value ? fmt::format("{:.6g}", *value) : "";
}

ComparisonTable start_table(const RowCells& word_columns, const RowCells& number_columns,
                            const GateRules& rules) {
  ComparisonTable table{.facts = {{"Threshold", fmt::format("{:g}%", 100 * rules.threshold)}}};
  for (const std::string& name : word_columns) table.columns.push_back({name, false});
  for (const std::string& name : number_columns) table.columns.push_back({name, true});
  table.columns.push_back({"detail", false});
  return table;
}

void SettingDifferences::add(const Record& a, const Record& b) {
  static constexpr std::array<std::pair<const char*, const char*>, 5> kSettings = {
      {{"device_name", "the device"},
       {"threads", "the number of threads"},
       {"cache", "the cache mode"},
       {"tolerance", "the tolerance"},
       {"seed", "the seed"}}};
  for (const auto& [column, setting] : kSettings) {
    if (a[column].empty() || b[column].empty() || a[column] == b[column]) continue;
    Difference& difference = by_setting_[setting];
    if (difference.rows++ == 0) difference.example = a.text(column) + " against " + b.text(column);
  }
}

std::vector<std::string> SettingDifferences::warnings() const {
  std::vector<std::string> lines;
  lines.reserve(by_setting_.size());
  for (const auto& [setting, difference] : by_setting_) {
    lines.push_back(fmt::format("{} differs in {}: {}", setting, counted(difference.rows, "row"),
                                difference.example));
  }
  return lines;
}

void Comparer::add(const Record* base, const Record* now, const std::optional<CaseSpeed>& speed) {
  const Record& either = now != nullptr ? *now : *base;
  auto [finding, detail] = change_in_outcome(base, now);
  CaseChange& change = cases_.emplace_back(
      CaseChange{either.text("case_id"), either.text("backend"), finding, std::move(detail)});
  if (base != nullptr) change.base_us = base->number("median_us");
  if (now != nullptr) change.new_us = now->number("median_us");
  if (base == nullptr || now == nullptr || !base->has_run() || !now->has_run()) return;
  ++run_by_both_;
  differences_.add(*base, *now);
  const double drift =
      base->number("roof_gbps").value_or(NAN) / now->number("roof_gbps").value_or(NAN);
  if (std::isnormal(drift) && drift > 0) log_drifts_.push_back(std::log(drift));
  add_speed(*base, *now, speed);
}

void Comparer::add_paired(const Record* base, const Record* now) {
  const bool has_both = base != nullptr && now != nullptr;
  add(base, now,
      has_both ? paired_speed(base->rounds(), now->rounds(), rules_.threshold) : std::nullopt);
}

void Comparer::add_speed(const Record& base, const Record& now,
                         const std::optional<CaseSpeed>& speed) {
  CaseChange& change = cases_.back();
  const auto explain = [&](const char* text) {
    if (change.detail.empty()) change.detail = text;
  };
  if (!speed) {
    // A failure can explain why a side has no time.
    const bool is_timed_once = change.base_us > 0 || change.new_us > 0;
    if (!is_timed_once || (change.base_us > 0 ? now : base).is_wrong()) return;
    change.speed_test = SpeedTest{Speed::kInconclusive, 1};
    return explain(change.base_us > 0 ? "it is no longer timed" : "the base did not time it");
  }
  // A kernel that fails may not have done the work. So its time is no speed-up, and its fix is no
  // slowdown.
  const bool is_mended = base.may_have_skipped_work() && !now.is_wrong();
  const SpeedChange& kernel = speed->kernel;
  if (is_mended && looks_slower(kernel, rules_))
    slower_fixes_.push_back(fmt::format("{} at {:.2f}x", change.case_id, kernel.ratio));
  if (!kernel.is_unchanged && (kernel.ratio < 1 ? now.is_wrong() : is_mended)) return;
  change.speed = kernel;
  if (!kernel.low) explain("one round gives no interval");
  if (!speed->phase_one || is_mended) return;
  change.phase_one = speed->phase_one;
  change.phase_one_detail =
      fmt::format("phase 1 went from {} to {} us, which makes a call take {:.2f}x the time",
                  base["prepare_us"], now["prepare_us"], speed->phase_one->ratio);
}

std::vector<std::string> Comparer::warnings() const {
  std::vector<std::string> lines = differences_.warnings();
  if (!log_drifts_.empty()) {
    const double log_drift = centre_of(log_drifts_);
    if (std::abs(log_drift) > std::log1p(rules_.threshold)) {
      lines.push_back(fmt::format("the measured roof differs: it is {:.0f}% of the base's",
                                  100 * std::exp(-log_drift)));
    }
  }
  if (!slower_fixes_.empty()) {
    lines.push_back(fmt::format(
        "the fix has cost time in {}, such as {}; a base that failed holds no case to its time",
        counted(std::ssize(slower_fixes_), "case"), slower_fixes_.front()));
  }
  const auto added = std::ranges::count(cases_, kAdded, &CaseChange::finding);
  if (added > run_by_both_) {
    lines.push_back(fmt::format("the base lacks {} of the new run's {} cases; it may be cut short",
                                added, added + run_by_both_));
  }
  return lines;
}

Comparison Comparer::finish() && {
  Comparison result{.warnings = warnings()};
  std::vector<CaseChange>& cases = result.cases = std::move(cases_);
  add_speed_tests(cases, rules_);
  std::ranges::stable_sort(cases, {}, rank_of);

  std::vector<std::string> suspects;
  std::vector<double> ratios;
  int64_t timed = 0;
  int64_t inconclusive = 0;
  for (const CaseChange& change : cases) {
    if (change.speed) ratios.push_back(change.speed->ratio);
    if (change.speed_test) ++timed;
    if (change.is_inconclusive() &&
        (rules_.counts_every_inconclusive || !change.is_left_open_by_runs())) {
      ++inconclusive;
    }
    if (change.finding == kInconclusive && change.speed && looks_slower(*change.speed, rules_))
      suspects.push_back(change.case_id);
  }
  if (!suspects.empty()) result.warnings.push_back(likely_slower_warning(suspects));

  result.summary.push_back(count_findings(cases, kNewFailure, kSkipped));
  if (const auto mean = describe_mean_ratio(ratios, "the base")) result.summary.push_back(*mean);
  if (!cases.empty() && is_regression(cases.front().finding)) {
    result.errors.push_back(fmt::format(
        "{}; the first is {}", count_findings(cases, kNewFailure, kSlower), cases.front().case_id));
  }
  if (const auto error = too_many_inconclusive(inconclusive, timed, rules_)) {
    result.errors.push_back(
        ratios.empty() ? "no case was timed on both sides; run both in the same --mode" : *error);
  }
  if (run_by_both_ == 0) result.errors.emplace_back("no case ran on both sides");
  return result;
}

std::string Comparison::regressions_text() const {
  constexpr int64_t kMostListed = 20;
  std::string text;
  int64_t count = 0;
  for (const CaseChange& change : cases) {
    if (!is_regression(change.finding) || change.finding == Finding::kNewFailure) continue;
    if (++count <= kMostListed) text += fmt::format("  {}\n", describe(change));
  }
  return count > kMostListed ? text + fmt::format("  and {} more\n", count - kMostListed) : text;
}

}  // namespace opgauge
