#include "analysis/comparer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/statistics.h"
#include "base/text.h"

namespace opgauge {
namespace {

using enum Finding;

bool fail_alike(const Record& base, const Record& now) {
  return base.verdict() == now.verdict() &&
         (now.verdict() != Verdict::kFail || base.failure_name() == now.failure_name());
}

// The result says how the error has grown, if it clearly has and the inputs were the same.
std::optional<std::string> worse_error(const Record& base, const Record& now) {
  // A tolerance that judges other elements finds another maximum.
  if (base["seed"] != now["seed"] || base.number("unjudged") != now.number("unjudged")) {
    return std::nullopt;
  }
  const auto has_doubled = [&](const char* column, double slack) -> std::optional<std::string> {
    const std::optional<double> before = base.number(column);
    const std::optional<double> after = now.number(column);
    if (!before || !after || !(*after > 2 * *before + slack)) return std::nullopt;
    return fmt::format("{} went from {:.3g} to {:.3g}", column, *before, *after);
  };
  // Where terms cancel, the largest error in ULPs is a matter of luck, and the absolute one is not.
  constexpr double kUlpsOfCancellation = 256;
  const bool cancels = base.number("max_ulp") > kUlpsOfCancellation;
  if (auto growth = cancels ? has_doubled("max_abs_err", 0) : has_doubled("max_ulp", 0.5))
    return growth;
  return now.has_failed() ? has_doubled("mismatches", 0) : std::nullopt;
}

bool is_no_longer_checked(const Record& base, const Record& now) {
  if (now.verdict() != Verdict::kUnchecked) return false;
  return base.verdict() == Verdict::kPass || base.number("mismatches") > 0 ||
         (now.is_only_timed() && !base["tolerance"].empty());
}

// Speed is judged later, since its test depends on the number of cases.
std::pair<Finding, std::string> change_in_outcome(const Record* base, const Record* now) {
  const bool ran = base != nullptr && base->has_run();
  if (now == nullptr || !now->has_run()) {
    if (!ran) return {kSkipped, ""};
    return {kVanished, now == nullptr ? "it has no row" : "skipped: " + (*now)["reason"]};
  }
  const bool failed = ran && base->has_failed();
  const bool fails = now->has_failed();
  if (fails && (!failed || !fail_alike(*base, *now)))
    return {kNewFailure, (*now)["verdict"] + ": " + (*now)["reason"]};
  if (!ran) return {kAdded, ""};
  if (is_no_longer_checked(*base, *now)) {
    return {kUnchecked, now->is_only_timed() ? "it was only timed" : (*now)["reason"]};
  }
  if (const auto growth = worse_error(*base, *now)) return {kWorseError, *growth};
  if (fails) return {kStillFailing, (*now)["reason"]};
  return {failed && now->verdict() == Verdict::kPass ? kFixed : kSame, ""};
}

Finding finding_for(Speed speed) {
  constexpr std::array kFindings = {kSlower, kInconclusive, kFaster, kSame};
  return kFindings.at(static_cast<size_t>(speed));
}

void add_speed_tests(std::vector<CaseChange>& cases, const GateRules& rules) {
  std::vector<SpeedChange> changes;
  for (const CaseChange& change : cases) {
    if (change.speed) changes.push_back(*change.speed);
  }
  const std::vector<SpeedTest> speed_tests = test_speeds(changes, rules);
  auto speed_test = speed_tests.begin();
  for (CaseChange& change : cases) {
    if (change.speed) change.speed_test = *speed_test++;
    if (change.speed_test)
      change.finding = std::min(change.finding, finding_for(change.speed_test->speed));
  }
}

std::string count_findings(const std::vector<CaseChange>& cases, Finding first, Finding last) {
  std::vector<std::string> counts;
  for (auto i = static_cast<int>(first); i <= static_cast<int>(last); ++i) {
    const auto count = std::ranges::count(cases, Finding(i), &CaseChange::finding);
    const bool is_noun = Finding(i) == kNewFailure || Finding(i) == kWorseError;
    if (count > 0)
      counts.push_back(fmt::format("{} {}{}", count, kFindingNames[Finding(i)],
                                   is_noun && count > 1 ? "s" : ""));
  }
  return join(counts, ", ");
}

std::string describe(const CaseChange& change) {
  std::string detail = change.detail;
  if (change.finding == Finding::kSlower) {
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
    if (difference.rows++ == 0) difference.example = a[column] + " against " + b[column];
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

void Comparer::add(const Record* base, const Record* now) {
  const Record& either = now != nullptr ? *now : *base;
  auto [finding, detail] = change_in_outcome(base, now);
  CaseChange& change = cases_.emplace_back(
      CaseChange{either["case_id"], either["backend"], finding, std::move(detail)});
  if (base != nullptr) change.base_us = base->number("median_us");
  if (now != nullptr) change.new_us = now->number("median_us");
  if (base == nullptr || now == nullptr || !base->has_run() || !now->has_run()) return;
  ++run_by_both_;
  differences_.add(*base, *now);
  compare_speed(*base, *now, change);
}

void Comparer::compare_speed(const Record& base, const Record& now, CaseChange& change) {
  const double drift =
      base.number("roof_gbps").value_or(NAN) / now.number("roof_gbps").value_or(NAN);
  const bool has_drift = std::isnormal(drift) && drift > 0;
  if (has_drift) log_drifts_.push_back(std::log(drift));
  change.speed = rounds_ == Rounds::kPaired
                     ? paired_change(base.rounds_us(), now.rounds_us(), rules_.threshold)
                     : unpaired_change(base.rounds_us(), now.rounds_us(), rules_.threshold,
                                       has_drift ? drift : 1);
  // A kernel that fails may not have done the work, so its time is no speed-up.
  if (now.has_failed() && change.speed && change.speed->ratio < 1 && !change.speed->is_unchanged) {
    return change.speed.reset();
  }
  const bool is_unmeasured = !change.speed && (change.base_us > 0 || change.new_us > 0);
  if (is_unmeasured) change.speed_test = SpeedTest{Speed::kInconclusive, 1};
  if (!change.detail.empty()) return;
  if (is_unmeasured)
    change.detail = change.base_us > 0 ? "it is no longer timed" : "the base did not time it";
  if (change.speed && !change.speed->low) change.detail = "one round gives no interval";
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
  const auto added = std::ranges::count(cases_, kAdded, &CaseChange::finding);
  if (added > run_by_both_) {
    lines.push_back(fmt::format("the base lacks {} of the new run's {} cases; it may be cut short",
                                added, added + run_by_both_));
  }
  return lines;
}

Comparison Comparer::finish() const {
  Comparison result{.cases = cases_, .warnings = warnings()};
  std::vector<CaseChange>& cases = result.cases;
  add_speed_tests(cases, rules_);
  std::ranges::stable_sort(cases, {}, [](const CaseChange& change) {
    return std::pair(change.finding, change.finding == kSlower ? -change.speed->ratio : 0);
  });

  std::vector<std::string> suspects;
  std::vector<double> ratios;
  std::vector<Speed> speeds;
  for (const CaseChange& change : cases) {
    if (change.speed) ratios.push_back(change.speed->ratio);
    if (change.speed_test) speeds.push_back(change.speed_test->speed);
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
  if (const auto error = too_many_inconclusive(speeds, rules_)) {
    result.errors.push_back(
        ratios.empty() ? "no case was timed on both sides; run both in the same --mode" : *error);
  }
  if (run_by_both_ == 0) result.errors.emplace_back("no case ran on both sides");
  return result;
}

void BuildGate::add_case(std::span<const Record> records) {
  for (const auto [base, now] : pairs_) comparer_.add(&records[base], &records[now]);
}

std::string BuildGate::conclude(Manifest& manifest) const {
  constexpr size_t kMostListed = 20;
  if (pairs_.empty()) return "";
  std::vector<std::string> titles;
  titles.reserve(pairs_.size());
  for (const auto [base, now] : pairs_) {
    titles.push_back(
        printable(manifest.backends.at(now).name + " against " + manifest.backends.at(base).name));
  }
  const std::string title = join(titles, ", ");
  const Comparison comparison = comparer_.finish();
  std::string text = fmt::format("{}: {}\n", title, comparison.summary.front());
  for (const std::string& warning : comparison.warnings)
    text += fmt::format("  warning: {}\n", warning);
  for (size_t i = 0; i < std::min(comparison.cases.size(), kMostListed); ++i) {
    if (is_regression(comparison.cases[i].finding))
      text += fmt::format("  {}\n", describe(comparison.cases[i]));
  }
  std::vector<std::string>& regressions = manifest.regressions.emplace();
  for (const std::string& error : comparison.errors)
    regressions.push_back(fmt::format("{}: {}", title, error));
  return text;
}

}  // namespace opgauge
