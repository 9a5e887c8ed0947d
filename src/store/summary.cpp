#include "store/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace opgauge {
namespace {

// Empty tensors and invalid calls end before any kernel is looked for.
bool has_run_a_kernel(const Record& record) {
  return record.number("elements") > 0 || record.number("gbps") > 0;
}

}  // namespace

void Summary::add(const Record& record) {
  auto backend = std::ranges::find(backends_, record["backend"], &BackendTotals::label);
  if (backend == backends_.end()) {
    const std::string device =
        fmt::format("device {} ({})", record["device"], record["device_name"]);
    backend = backends_.insert(backend, {record.text("backend"), device, record.text("device")});
  }
  ++backend->verdicts[record.verdict()];
  for (const std::string& pair : split(record["other_verdicts"], " ")) {
    if (!pair.empty()) ++backend->other_verdicts[pair];
  }
  if (record.is_judged_or_timed()) backend->is_idle = false;
  if (record.has_failed() && !record.fails_the_run()) ++backend->excused_failures;
  if (record.lacks_its_golden()) ++backend->golden_faults;
  if (record.is_weak_pass()) ++backend->weak;
  if (record.verdict() == Verdict::kPass && !record["grade"].empty()) {
    ++backend->grades[record.text("grade")];
    if (record["tolerance"] == "formula" && record["grade"] == "native") ++backend->allowed_native;
  }
  if (record.has_run()) backend->called.insert(record.text("op"));
  const bool is_valid_call = record["case_id"].find("/misuse=") == std::string_view::npos;
  if (is_valid_call && !record.is_wrong() && !record["op"].empty())
    backend->asked_for.insert(record.text("op"));
  if (has_run_a_kernel(record)) backend->exercised.insert(record.text("op"));
  if (const auto ratio = record.number("time_ratio")) {
    backend->log_ratio_sum += std::log(*ratio);
    ++backend->ratios;
  }
}

void Summary::add_without_row(const Record& record) {
  add(record);
  if (!record.has_failed()) return;
  ++std::ranges::find(backends_, record["backend"], &BackendTotals::label)->repeated_failures;
}

const Summary::BackendTotals& Summary::totals_of(const std::string& label) const {
  static const BackendTotals none;
  const auto backend = std::ranges::find(backends_, label, &BackendTotals::label);
  return backend == backends_.end() ? none : *backend;
}

std::vector<RunFault> find_faults(const std::optional<Manifest>& manifest, const Summary& summary) {
  using enum RunFault::Kind;
  std::vector<RunFault> faults;
  if (manifest && manifest->status != kComplete) {
    const std::string how = manifest->status == kRunning ? "killed" : printable(manifest->status);
    faults.push_back({kUnfinished, "the run was " + how + " before its end"});
  }
  if (summary.backends().empty()) faults.push_back({kIdle, "no case ran"});
  int64_t failures = 0;
  for (const Summary::BackendTotals& backend : summary.backends()) {
    for (const Verdict verdict : {Verdict::kFail, Verdict::kCrash, Verdict::kTimeout})
      failures += backend.verdicts[verdict];
    failures -= backend.excused_failures;
    if (backend.golden_faults > 0) {
      faults.push_back(
          {kUnmet, fmt::format("unmet requirement: the golden model failed in {}, so backend {} "
                               "was not judged there",
                               counted(backend.golden_faults, "case"), backend.label)});
    }
    if (backend.is_idle)
      faults.push_back({kIdle, "no case was judged or timed on backend " + backend.label});
  }
  if (manifest) {
    for (const std::string& message : manifest->unmet_requirements)
      faults.push_back({kUnmet, "unmet requirement: " + printable(message)});
    // A gate would excuse these cases for ever, since its base fails them too.
    for (const KnownFailure& known : manifest->known_failures) {
      if (!known.has_expired || known.failed == 0) continue;
      faults.push_back({kUnmet, printable(fmt::format("unmet requirement: {} was to be fixed by {}",
                                                      quote(known.case_glob), known.until))});
    }
    std::vector<std::string> regressions =
        manifest->regressions.value_or(std::vector<std::string>());
    if (manifest->baseline)
      std::ranges::copy(manifest->baseline->regressions, std::back_inserter(regressions));
    for (const std::string& message : regressions)
      faults.push_back({kRegression, "regression: " + printable(message)});
  }
  if (failures > 0) faults.push_back({kFailedCases, counted(failures, "case") + " failed"});
  if (faults.empty() && manifest && !manifest->passed)
    faults.push_back({kUnexplained, "run.json says that the run failed, but no row does"});
  return faults;
}

std::vector<std::string> stale_known_failures(const Manifest& manifest) {
  std::vector<std::string> warnings;
  for (const KnownFailure& known : manifest.known_failures) {
    const auto warn = [&](const std::string& what) {
      warnings.push_back(printable(
          fmt::format("{}: the known failure {} {}", known.source, quote(known.case_glob), what)));
    };
    if (known.labels.empty()) continue;
    if (known.has_expired) warn("expired after " + known.until + ", and excuses nothing");
    if (!known.has_a_match) warn("matches no case; a glob must match the whole id");
    if (known.passed == 0) continue;
    warn(fmt::format("now passes in {} of its {}, such as {}", known.passed,
                     counted(known.passed + known.failed, "row"), known.first_pass));
  }
  return warnings;
}

SymbolsByFile group_by_supplier(const FileBySymbol& entry_points,
                                const std::set<std::string>& ran) {
  SymbolsByFile suppliers;
  for (const auto& [symbol, file] : entry_points) {
    if (ran.contains(symbol)) suppliers[file].push_back(symbol);
  }
  return suppliers;
}

std::string list_suppliers(const SymbolsByFile& suppliers) {
  constexpr size_t kMostToName = 3;
  std::vector<std::string> parts;
  for (const auto& [file, symbols] : suppliers) {
    const std::string what = symbols.size() <= kMostToName
                                 ? join(symbols, ", ")
                                 : fmt::format("{} entry points", symbols.size());
    parts.push_back(fmt::format("{} from {}", what, printable(file)));
  }
  return join(parts, "; ");
}

}  // namespace opgauge
