#include "report/run_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace opgauge {
namespace {

std::string count_verdicts(const Summary::BackendTotals& backend) {
  using enum Verdict;
  std::vector<std::string> counts;
  for (const Verdict verdict : {kPass, kFail, kCrash, kTimeout, kSkipped, kUnchecked}) {
    counts.push_back(fmt::format("{} {}", backend.verdicts[verdict], kVerdictNames[verdict]));
  }
  if (backend.verdicts[kXfail] > 0)
    counts.push_back(fmt::format("{} xfail", backend.verdicts[kXfail]));
  return join(counts, ", ");
}

// The user's own operators count, or else the tuned ones.
std::string never_exercised(const Summary::BackendTotals& backend, const Catalogue& catalogue) {
  const bool has_declared = std::ranges::any_of(catalogue.ops(), &Op::is_declared);
  std::vector<std::string> idle;
  for (const Op& op : catalogue.ops()) {
    const bool counts = has_declared ? op.is_declared : op.is_tuned();
    if (counts && !backend.exercised.contains(op.symbol)) idle.push_back(op.symbol);
  }
  return join(idle, ", ");
}

std::vector<std::string> remarks_on(const Summary::BackendTotals& backend,
                                    const Summary::BackendTotals& first,
                                    const Catalogue& catalogue) {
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
  if (const std::string idle = never_exercised(backend, catalogue); !idle.empty())
    remarks.push_back("never exercised: " + idle);
  if (backend.ratios > 0) {
    remarks.push_back(fmt::format("{:.3g}x the time of {} (geometric mean of {})",
                                  std::exp(backend.log_ratio_sum / double(backend.ratios)),
                                  first.label, counted(backend.ratios, "case")));
  }
  return remarks;
}

}  // namespace

std::string summary_text(const Manifest& manifest, const Summary& summary,
                         const Catalogue& catalogue) {
  std::string text;
  for (const Summary::BackendTotals& backend : summary.backends()) {
    text += fmt::format("{} on {}: {}\n", backend.label, backend.device, count_verdicts(backend));
    const auto loaded =
        std::ranges::find(manifest.backends, backend.label, &Manifest::Backend::name);
    const FileBySymbol files =
        loaded != manifest.backends.end() ? loaded->entry_points : FileBySymbol();
    const SymbolsByFile suppliers = group_by_supplier(files, backend.called);
    if (!suppliers.empty()) text += fmt::format("  ran {}\n", list_suppliers(suppliers));
    const auto first_on_device = std::ranges::find(summary.backends(), backend.device_index,
                                                   &Summary::BackendTotals::device_index);
    for (const std::string& remark : remarks_on(backend, *first_on_device, catalogue))
      text += fmt::format("  {}\n", remark);
  }
  for (const auto& [kind, message] : find_faults(manifest, summary)) {
    if (kind == RunFault::Kind::kUnmet || kind == RunFault::Kind::kRegression)
      text += message + "\n";
  }
  return text;
}

}  // namespace opgauge
