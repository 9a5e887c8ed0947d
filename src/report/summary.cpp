#include "report/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace opgauge {
namespace {

using enum Verdict;

bool has_passed(const Summary::BackendTotals& backend) {
  return backend.count(kPass) + backend.count(kUnchecked) > 0 &&
         backend.count(kFail) + backend.count(kCrash) + backend.count(kTimeout) == 0;
}

}  // namespace

void Summary::add(const Row& row) {
  auto backend = std::ranges::find(backends_, row.backend, &BackendTotals::label);
  if (backend == backends_.end()) {
    const std::string device = fmt::format("device {} ({})", row.device, row.device_name);
    backend = backends_.insert(backend, {row.backend, device});
  }
  const Outcome& outcome = row.outcome;
  ++backend->verdicts.at(static_cast<size_t>(outcome.verdict));
  if (outcome.verdict == kPass && outcome.accuracy->weak) ++backend->weak;
  if (outcome.verdict != kSkipped) backend->exercised.insert(row.test.op->symbol);
  attempted_.insert(row.test.op->symbol);
  if (row.time_ratio) {
    backend->log_ratio_sum += std::log(*row.time_ratio);
    ++backend->ratios;
  }
}

ExitCode Summary::exit_code() const {
  const bool passed = !backends_.empty() && std::ranges::all_of(backends_, has_passed);
  return passed ? ExitCode::kPassed : ExitCode::kFailed;
}

std::string Summary::text() const {
  std::vector<std::string> lines;
  for (const BackendTotals& backend : backends_) {
    std::vector<std::string> counts;
    for (const Verdict verdict : {kPass, kFail, kCrash, kTimeout, kSkipped, kUnchecked}) {
      counts.push_back(fmt::format("{} {}", backend.count(verdict), kVerdictNames[verdict]));
    }
    lines.push_back(fmt::format("{} on {}: {}", backend.label, backend.device, join(counts, ", ")));
    if (backend.weak > 0) {
      lines.push_back(
          fmt::format("  weak passes, which a constant output would also get: {}", backend.weak));
    }
    std::vector<std::string> idle;
    std::ranges::set_difference(attempted_, backend.exercised, std::back_inserter(idle));
    if (!idle.empty()) lines.push_back("  never exercised: " + join(idle, ", "));
    if (backend.ratios > 0) {
      lines.push_back(fmt::format("  {:.3g}x the time of {} (geometric mean of {} cases)",
                                  std::exp(backend.log_ratio_sum / double(backend.ratios)),
                                  backends_.front().label, backend.ratios));
    }
  }
  return join(lines, "\n");
}

}  // namespace opgauge
