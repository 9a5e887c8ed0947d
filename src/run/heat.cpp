#include "run/heat.h"

#include <algorithm>
#include <cmath>

#include "compare/speed.h"

namespace opgauge {
namespace {

std::optional<double> time_ratio(const Row& row, const Row& first) {
  if (!row.latency || !first.latency) return std::nullopt;
  const double ratio = row.latency->median_us / first.latency->median_us;
  return std::isnormal(ratio) ? std::optional(ratio) : std::nullopt;
}

}  // namespace

Heat::Heat(const PlannedCase& planned, std::vector<RemoteBackend>& backends,
           std::span<const DumpOptions> dumps, const Meanwhile& meanwhile)
    : planned_(planned) {
  const Case test = planned.to_case();
  trials_.reserve(backends.size());
  for (RemoteBackend& backend : backends) {
    const DumpOptions& dump = dumps[trials_.size()];
    trials_.emplace_back(test, planned.method, backend, planned.origin).check(dump, meanwhile);
  }
}

bool Heat::has_lost_a_worker() const {
  return std::ranges::any_of(trials_, is_lost, &Trial::verdict);
}

bool Heat::has_passed() const {
  return std::ranges::count(trials_, Verdict::kPass, &Trial::verdict) == std::ssize(trials_);
}

bool Heat::is_done() const {
  return rounds_done_ == multiple_ * planned_.method.rounds ||
         std::ranges::none_of(trials_, &Trial::is_timing);
}

void Heat::time_round(const GateSetup& gate, size_t cases_in_run) {
  if (is_done()) return;
  // Back and forth, so that no backend always goes first.
  for (size_t i = 0; i < trials_.size(); ++i) {
    trials_[rounds_done_ % 2 == 0 ? i : trials_.size() - 1 - i].time_round();
  }
  ++rounds_done_;
  if (!is_done()) return;
  if (gate.pairs.empty()) {
    if (is_uncertain()) ++multiple_;
  } else if (is_undecided(gate, cases_in_run)) {
    multiple_ *= 2;
  }
}

bool Heat::is_uncertain() const {
  return std::ranges::any_of(trials_, [&](const Trial& trial) {
    return trial.is_timing() &&
           is_too_uncertain(trial.rounds_us(), multiple_, planned_.method.precision);
  });
}

bool Heat::is_undecided(const GateSetup& gate, size_t cases_in_run) const {
  return std::ranges::any_of(gate.pairs, [&](const GateSetup::Pair& pair) {
    const Trial& base = trials_[pair.base];
    const Trial& now = trials_[pair.now];
    if (!base.is_timing() || !now.is_timing()) return false;
    const auto change = paired_change(base.rounds_us(), now.rounds_us(), gate.rules.threshold);
    return change &&
           needs_more_rounds(*change, multiple_, cases_in_run * gate.pairs.size(), gate.rules);
  });
}

std::vector<Row> Heat::finish() && {
  std::vector<Row> rows;
  rows.reserve(trials_.size());
  for (Trial& trial : trials_) {
    Row& row = rows.emplace_back(std::move(trial).finish());
    const Row& first = *std::ranges::find(rows, row.device, &Row::device);
    if (&first != &row) row.time_ratio = time_ratio(row, first);
  }
  return rows;
}

}  // namespace opgauge
