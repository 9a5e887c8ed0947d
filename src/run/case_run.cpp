#include "run/case_run.h"

#include <algorithm>
#include <cmath>

#include "analysis/speed.h"

namespace opgauge {
namespace {

std::optional<double> time_ratio(const Row& row, const Row& first) {
  if (!row.latency || !first.latency) return std::nullopt;
  const double ratio = row.latency->median_us / first.latency->median_us;
  return std::isnormal(ratio) ? std::optional(ratio) : std::nullopt;
}

}  // namespace

CaseRun::CaseRun(const PlannedCase& planned, std::vector<RemoteBackend>& backends,
                 std::span<const DumpOptions> dumps)
    : planned_(planned) {
  backend_runs_.reserve(backends.size());
  for (RemoteBackend& backend : backends) {
    const DumpOptions& dump = dumps[backend_runs_.size()];
    backend_runs_.emplace_back(planned, *planned.settings, backend, planned.origin).check(dump);
  }
}

bool CaseRun::has_lost_a_worker() const {
  return std::ranges::any_of(backend_runs_, is_lost, &BackendRun::verdict);
}

bool CaseRun::is_done() const {
  return rounds_done_ == multiple_ * planned_.settings->rounds ||
         std::ranges::none_of(backend_runs_, &BackendRun::is_timing);
}

void CaseRun::time_round(const GateSetup& gate, size_t cases_in_run) {
  if (is_done()) return;
  // The order goes back and forth, so that no backend always goes first.
  for (size_t i = 0; i < backend_runs_.size(); ++i) {
    backend_runs_[rounds_done_ % 2 == 0 ? i : backend_runs_.size() - 1 - i].time_round();
  }
  ++rounds_done_;
  if (!is_done()) return;
  if (gate.pairs.empty()) {
    if (is_uncertain()) ++multiple_;
  } else if (is_undecided(gate, cases_in_run)) {
    multiple_ *= 2;
  }
}

bool CaseRun::is_uncertain() const {
  return std::ranges::any_of(backend_runs_, [&](const BackendRun& backend_run) {
    return backend_run.is_timing() && is_too_uncertain(backend_run.round_medians().kernel_us,
                                                       multiple_, planned_.settings->precision);
  });
}

bool CaseRun::is_undecided(const GateSetup& gate, size_t cases_in_run) const {
  return std::ranges::any_of(gate.pairs, [&](const GateSetup::Pair& pair) {
    const BackendRun& base = backend_runs_[pair.base];
    const BackendRun& now = backend_runs_[pair.now];
    if (!base.is_timing() || !now.is_timing()) return false;
    const auto speed =
        paired_speed(base.round_medians(), now.round_medians(), gate.rules.threshold);
    const auto is_open = [&](const SpeedChange& change) {
      return needs_more_rounds(change, multiple_, cases_in_run * gate.pairs.size(), gate.rules);
    };
    return speed && (is_open(speed->kernel) || (speed->phase_one && is_open(*speed->phase_one)));
  });
}

std::vector<Row> CaseRun::finish() && {
  std::vector<Row> rows;
  rows.reserve(backend_runs_.size());
  for (BackendRun& backend_run : backend_runs_) {
    Row& row = rows.emplace_back(std::move(backend_run).finish());
    const Row& first = *std::ranges::find(rows, row.device, &Row::device);
    if (&first != &row) row.time_ratio = time_ratio(row, first);
  }
  return rows;
}

}  // namespace opgauge
