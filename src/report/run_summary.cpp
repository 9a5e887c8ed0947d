#include "report/run_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace opgauge {
namespace {

// Skips and empty tensors would hide that no kernel of these entry points ran.
std::string never_exercised(const Summary::BackendTotals& backend) {
  constexpr size_t kMostNames = 12;
  std::vector<std::string> idle;
  std::ranges::set_difference(backend.asked_for, backend.exercised, std::back_inserter(idle));
  return join_some(idle, kMostNames);
}

std::vector<std::string> remarks_on(const Summary::BackendTotals& backend,
                                    const Summary::BackendTotals& first) {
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
  for (const char* grade : {"strict", "formula", "native", "vendor-v2", "deviation"}) {
    const auto count = backend.grades.find(grade);
    if (count != backend.grades.end()) grades.push_back(fmt::format("{} {}", count->second, grade));
  }
  if (!grades.empty()) remarks.push_back("grades of the passes: " + join(grades, ", "));
  if (backend.allowed_native > 0) {
    remarks.push_back(
        fmt::format("passes only because the contract allows native: {}", backend.allowed_native));
  }
  if (backend.repeated_failures > 0) {
    remarks.push_back(
        fmt::format("failures that repeat an earlier row: {}", backend.repeated_failures));
  }
  if (backend.excused_failures > 0) {
    remarks.push_back(fmt::format("failures that the base has, which do not fail the run: {}",
                                  backend.excused_failures));
  }
  if (backend.weak > 0) {
    remarks.push_back(
        fmt::format("weak passes, which a constant would also get: {}", backend.weak));
  }
  if (const std::string idle = never_exercised(backend); !idle.empty())
    remarks.push_back("never exercised: " + idle);
  if (backend.ratios > 0) {
    remarks.push_back(fmt::format("{:.3g}x the time of {} (geometric mean of {})",
                                  std::exp(backend.log_ratio_sum / double(backend.ratios)),
                                  first.label, counted(backend.ratios, "case")));
  }
  return remarks;
}

std::string summary_text(const Manifest& manifest, const Summary& summary) {
  std::string text;
  for (const Summary::BackendTotals& backend : summary.backends()) {
    text += fmt::format("{} on {}: {}\n", backend.label, backend.device,
                        count_verdicts(backend.verdicts));
    const auto loaded =
        std::ranges::find(manifest.backends, backend.label, &Manifest::Backend::name);
    const FileBySymbol files =
        loaded != manifest.backends.end() ? loaded->entry_points : FileBySymbol();
    const SymbolsByFile suppliers = group_by_supplier(files, backend.called);
    if (!suppliers.empty()) text += fmt::format("  ran {}\n", list_suppliers(suppliers));
    const auto first_on_device = std::ranges::find(summary.backends(), backend.device_index,
                                                   &Summary::BackendTotals::device_index);
    for (const std::string& remark : remarks_on(backend, *first_on_device))
      text += fmt::format("  {}\n", remark);
  }
  return text;
}

std::string describe_a_pass(const Summary& summary) {
  VerdictCounts counts;
  int64_t excused = 0;
  for (const Summary::BackendTotals& backend : summary.backends()) {
    for (const Verdict verdict :
         {Verdict::kPass, Verdict::kXfail, Verdict::kSkipped, Verdict::kUnchecked})
      counts[verdict] += backend.verdicts[verdict];
    excused += backend.excused_failures;
  }
  std::string text = count_verdicts(counts);
  if (excused == 0) return text;
  return text + (text.empty() ? "" : "; ") + "the gate excuses " + counted(excused, "failure");
}

}  // namespace

std::string count_verdicts(const VerdictCounts& counts) {
  using enum Verdict;
  std::vector<std::string> parts;
  for (const Verdict verdict : {kPass, kFail, kCrash, kTimeout, kXfail, kSkipped, kUnchecked}) {
    if (counts[verdict] > 0)
      parts.push_back(fmt::format("{} {}", counts[verdict], kVerdictNames[verdict]));
  }
  return join(parts, ", ");
}

RunEnding ending_of(const Manifest& manifest, const Summary& summary) {
  const std::vector<RunFault> faults = find_faults(manifest, summary);
  RunEnding ending{summary_text(manifest, summary), "", faults.empty(), describe_a_pass(summary)};
  std::vector<std::string> causes;
  for (const auto& [kind, message] : faults) {
    const bool is_unmet = kind == RunFault::Kind::kUnmet;
    std::string cause = message;
    if (is_unmet || kind == RunFault::Kind::kRegression) {
      ending.faults += message + "\n";
      cause = is_unmet ? "a requirement is not met" : "there is a regression";
    }
    if (std::ranges::count(causes, cause) == 0) causes.push_back(cause);
  }
  if (!ending.passed) ending.verdict = join(causes, "; ");
  return ending;
}

}  // namespace opgauge
