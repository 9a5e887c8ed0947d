#include "analysis/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/figures.h"
#include "base/plural.h"
#include "base/statistics.h"
#include "base/text.h"

namespace opgauge {
namespace {

using enum Finding;

std::string kind_of_failure(const Record& record) {
  return record.verdict() == Verdict::kFail ? kind_of_reason(record["reason"]) : record["verdict"];
}

// Whether the base has a verdict on the values that the new row lacks.
bool is_no_longer_checked(const Record& base, const Record& now) {
  if (now.verdict() != Verdict::kUnchecked) return false;
  return base.verdict() == Verdict::kPass || base.number("mismatches") > 0 ||
         (now.is_only_timed() && !base["tolerance"].empty());
}

// All but speed.
std::pair<Finding, std::string> change_in_outcome(const Record* base, const Record* now) {
  const bool ran = base != nullptr && has_run(*base);
  if (now == nullptr || !has_run(*now)) {
    if (!ran) return {kSkipped, ""};
    return {kVanished, now == nullptr ? "it has no row" : "skipped: " + (*now)["reason"]};
  }
  const bool failed = ran && is_failure(base->verdict());
  const bool fails = is_failure(now->verdict());
  if (fails && (!failed || kind_of_failure(*base) != kind_of_failure(*now)))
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

std::optional<std::string> geometric_mean(const std::vector<CaseChange>& cases) {
  double sum = 0;
  int64_t count = 0;
  for (const CaseChange& change : cases) {
    sum += change.speed ? std::log(change.speed->ratio) : 0;
    count += change.speed ? 1 : 0;
  }
  if (count == 0) return std::nullopt;
  return fmt::format("{:.3f}x the time of the base (geometric mean of {})",
                     std::exp(sum / double(count)), counted(count, "case"));
}

std::optional<std::string> blindness_of(const std::vector<CaseChange>& cases,
                                        const GateRules& rules) {
  std::vector<Speed> speeds;
  for (const CaseChange& change : cases) {
    if (change.speed_test) speeds.push_back(change.speed_test->speed);
  }
  std::optional<std::string> complaint = blindness(speeds, rules);
  if (complaint && std::ranges::none_of(
                       cases, [](const CaseChange& change) { return change.speed.has_value(); }))
    complaint = "no case was timed on both sides; run both in the same --mode";
  return complaint;
}

}  // namespace

void Comparer::add(const Record* base, const Record* now) {
  const Record& either = now != nullptr ? *now : *base;
  auto [finding, detail] = change_in_outcome(base, now);
  CaseChange& change = cases_.emplace_back(
      CaseChange{either["case_id"], either["backend"], finding, std::move(detail)});
  if (base != nullptr) change.base_us = base->number("median_us");
  if (now != nullptr) change.new_us = now->number("median_us");
  if (base == nullptr || now == nullptr || !has_run(*base) || !has_run(*now)) return;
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
                     ? paired_change(rounds_of(base), rounds_of(now), rules_.threshold)
                     : unpaired_change(rounds_of(base), rounds_of(now), rules_.threshold,
                                       has_drift ? drift : 1);
  // A kernel that fails may not have done the work, so its time is no speed-up.
  if (is_failure(now.verdict()) && change.speed && change.speed->ratio < 1 &&
      !change.speed->is_level) {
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
  Comparison result{.cases = cases_, .summary = {}, .warnings = warnings(), .errors = {}};
  std::vector<CaseChange>& cases = result.cases;
  add_speed_tests(cases, rules_);
  std::ranges::stable_sort(cases, {}, [](const CaseChange& change) {
    return std::pair(change.finding, change.finding == kSlower ? -change.speed->ratio : 0);
  });

  std::vector<std::string> suspects;
  for (const CaseChange& change : cases) {
    if (change.finding == kInconclusive && change.speed && looks_slower(*change.speed, rules_))
      suspects.push_back(change.case_id);
  }
  if (!suspects.empty()) result.warnings.push_back(name_suspects(suspects));

  result.summary.push_back(count_findings(cases, kNewFailure, kSkipped));
  if (const auto mean = geometric_mean(cases)) result.summary.push_back(*mean);
  if (!cases.empty() && is_regression(cases.front().finding)) {
    result.errors.push_back(fmt::format(
        "{}; the first is {}", count_findings(cases, kNewFailure, kSlower), cases.front().case_id));
  }
  if (const auto blind = blindness_of(cases, rules_)) result.errors.push_back(*blind);
  if (run_by_both_ == 0) result.errors.emplace_back("no case ran on both sides");
  return result;
}

}  // namespace opgauge
