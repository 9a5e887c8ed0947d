#include "store/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/plural.h"
#include "base/text.h"
#include "ops/op.h"

namespace opgauge {
namespace {

using enum Verdict;
using Totals = Summary::BackendTotals;

bool is_clean(const Totals& backend) { return !backend.is_idle() && backend.failures() == 0; }

// Empty tensors and bad calls end before any kernel is looked for.
bool has_run_a_kernel(const Record& record) {
  return record.number("elements") > 0 || record.number("gbps") > 0;
}

std::string count_verdicts(const Totals& backend) {
  std::vector<std::string> counts;
  for (const Verdict verdict : {kPass, kFail, kCrash, kTimeout, kSkipped, kUnchecked}) {
    counts.push_back(fmt::format("{} {}", backend.count(verdict), kVerdictNames[verdict]));
  }
  return join(counts, ", ");
}

std::vector<std::string> remarks_on(const Totals& backend, const Totals& first) {
  std::vector<std::string> remarks;
  std::map<std::string, std::vector<std::string>> others;
  for (const auto& [pair, count] : backend.other_verdicts) {
    const std::vector<std::string> parts = split(pair, "=");
    others[parts.front()].push_back(fmt::format("{} {}", count, parts.back()));
  }
  remarks.reserve(others.size());
  for (const auto& [tolerance, counts] : others) {
    remarks.push_back(fmt::format("under {}, for information: {}", tolerance, join(counts, ", ")));
  }
  std::vector<std::string> grades;
  for (const char* grade : {"strict", "formula", "native"}) {
    const auto count = backend.grades.find(grade);
    if (count != backend.grades.end()) grades.push_back(fmt::format("{} {}", count->second, grade));
  }
  if (!grades.empty()) remarks.push_back("grades of the passes: " + join(grades, ", "));
  if (backend.excused > 0) {
    remarks.push_back(
        fmt::format("passes only because the contract allows native: {}", backend.excused));
  }
  if (backend.repeated_failures > 0) {
    remarks.push_back(
        fmt::format("failures that repeat an earlier row: {}", backend.repeated_failures));
  }
  if (backend.weak > 0) {
    remarks.push_back(
        fmt::format("weak passes, which a constant would also get: {}", backend.weak));
  }
  std::vector<std::string> idle;
  for (const Op& op : all_ops()) {
    if (!backend.exercised.contains(op.symbol)) idle.push_back(op.symbol);
  }
  if (!idle.empty()) remarks.push_back("never exercised: " + join(idle, ", "));
  if (backend.ratios > 0) {
    remarks.push_back(fmt::format("{:.3g}x the time of {} (geometric mean of {})",
                                  std::exp(backend.log_ratio_sum / double(backend.ratios)),
                                  first.label, counted(backend.ratios, "case")));
  }
  return remarks;
}

}  // namespace

void Summary::add(const Record& record) {
  auto backend = std::ranges::find(backends_, record["backend"], &BackendTotals::label);
  if (backend == backends_.end()) {
    const std::string device =
        fmt::format("device {} ({})", record["device"], record["device_name"]);
    backend = backends_.insert(backend, {record["backend"], device, record["device"]});
  }
  ++backend->verdicts.at(static_cast<size_t>(record.verdict()));
  for (const std::string& pair : split(record["other_verdicts"], " ")) {
    if (!pair.empty()) ++backend->other_verdicts[pair];
  }
  if (record.is_only_timed()) ++backend->only_timed;
  if (record.is_weak_pass()) ++backend->weak;
  if (record.verdict() == kPass && !record["grade"].empty()) {
    ++backend->grades[record["grade"]];
    if (record["tolerance"] == "formula" && record["grade"] == "native") ++backend->excused;
  }
  if (record.verdict() != kSkipped) backend->called.insert(record["op"]);
  if (has_run_a_kernel(record)) backend->exercised.insert(record["op"]);
  if (const auto ratio = record.number("time_ratio")) {
    backend->log_ratio_sum += std::log(*ratio);
    ++backend->ratios;
  }
}

void Summary::add_without_row(const Record& record) {
  add(record);
  if (!is_failure(record.verdict())) return;
  ++std::ranges::find(backends_, record["backend"], &BackendTotals::label)->repeated_failures;
}

const Totals& Summary::totals_of(const std::string& label) const {
  static const Totals none;
  const auto backend = std::ranges::find(backends_, label, &BackendTotals::label);
  return backend == backends_.end() ? none : *backend;
}

bool Summary::has_passed() const {
  return unmet_.empty() && regressions_.empty() && !backends_.empty() &&
         std::ranges::all_of(backends_, is_clean);
}

std::string Summary::text() const {
  std::string text;
  for (const BackendTotals& backend : backends_) {
    text += fmt::format("{} on {}: {}\n", backend.label, backend.device, count_verdicts(backend));
    if (const auto files = entry_points_.find(backend.label); files != entry_points_.end()) {
      const SymbolsByFile suppliers = group_by_supplier(files->second, backend.called);
      if (!suppliers.empty()) text += fmt::format("  ran {}\n", list_suppliers(suppliers));
    }
    const BackendTotals& first =
        *std::ranges::find(backends_, backend.device_index, &BackendTotals::device_index);
    for (const std::string& remark : remarks_on(backend, first)) {
      text += fmt::format("  {}\n", remark);
    }
  }
  for (const std::string& message : unmet_) text += fmt::format("unmet requirement: {}\n", message);
  for (const std::string& message : regressions_) text += fmt::format("regression: {}\n", message);
  return text;
}

}  // namespace opgauge
