#include "run/supervisor.h"

#include <fmt/core.h>

#include <algorithm>

#include "report/host.h"
#include "run/shrink.h"
#include "sweep/expand.h"

namespace opgauge {
namespace {

constexpr int kLossesBeforeProbe = 5;

bool is_lost(Verdict verdict) { return verdict == Verdict::kCrash || verdict == Verdict::kTimeout; }

Outcome check_only(const Case& test, Method method, RemoteBackend& backend) {
  method.mode = Mode::kCheck;
  method.tolerances.resize(1);
  return Trial(test, method, backend).check();
}

// Shrinking a hang would cost a timeout for each step.
bool can_shrink(const Row& row) {
  const Verdict verdict = row.outcome.verdict;
  return (verdict == Verdict::kFail || verdict == Verdict::kCrash) && row.test.misuse.empty();
}

std::optional<double> time_ratio(const Row& row, const Row& first) {
  if (!row.latency || !first.latency) return std::nullopt;
  const double ratio = row.latency->median_us / first.latency->median_us;
  return std::isnormal(ratio) ? std::optional(ratio) : std::nullopt;
}

// Without a word to the backend.
Row skipped_row(const Case& test, const Method& method, const RemoteBackend& backend,
                std::string reason) {
  return {.test = test,
          .method = method,
          .backend = backend.spec().label,
          .host = host_name(),
          .device = backend.options().device,
          .device_name = backend.info().soc,
          .outcome = {Verdict::kSkipped, std::move(reason)}};
}

// One row for each backend.
std::vector<Row> try_in_turns(const PlannedCase& planned, std::vector<RemoteBackend>& backends,
                              const DumpOptions& dump) {
  const Case test = planned.to_case();
  const auto skip_reason = [&](const RemoteBackend& backend) {
    return planned.origin ? planned.origin->skip_reason(backend.info()) : std::nullopt;
  };
  std::vector<Trial> trials;
  trials.reserve(backends.size());
  for (RemoteBackend& backend : backends) {
    if (!skip_reason(backend)) trials.emplace_back(test, planned.method, backend).check(dump);
  }
  for (Trial& trial : trials) trial.start_timing();
  for (int round = 0; round < planned.method.rounds; ++round) {
    for (size_t i = 0; i < trials.size(); ++i) {
      trials[round % 2 == 0 ? i : trials.size() - 1 - i].time_round();
    }
  }
  std::vector<Row> rows;
  rows.reserve(backends.size());
  auto trial = trials.begin();
  for (const RemoteBackend& backend : backends) {
    const std::optional<std::string> reason = skip_reason(backend);
    rows.push_back(reason ? skipped_row(test, planned.method, backend, *reason)
                          : std::move(*trial++).finish());
    rows.back().origin = planned.origin;
  }
  return rows;
}

}  // namespace

Supervisor::Supervisor(std::vector<RemoteBackend>& backends, DumpOptions dump, bool shrinks)
    : backends_(backends), health_(backends.size()), dump_(std::move(dump)), shrinks_(shrinks) {}

std::vector<Record> Supervisor::run_case(const PlannedCase& planned, bool is_repeat) {
  std::vector<Row> rows = try_in_turns(planned, backends_, dump_);
  std::vector<Record> records;
  for (size_t i = 0; i < rows.size(); ++i) {
    Row& row = rows[i];
    if (i > 0) row.time_ratio = time_ratio(row, rows.front());
    if (shrinks_ && can_shrink(row)) {
      const auto check = [&](const Case& c) { return check_only(c, planned.method, backends_[i]); };
      row.shrunk_case = shrink(row.test, row.outcome, check).id;
    }
    Health& health = health_[i];
    if (row.outcome.verdict == Verdict::kSkipped && !is_repeat) health.skipped.insert(planned.id);
    if (row.outcome.verdict == Verdict::kSkipped && !health.skipped.contains(planned.id)) {
      row.outcome = {Verdict::kFail, "refused: it ran before, but now " + row.outcome.reason};
    }
    if (row.test.op != nullptr)
      health.losses_in_a_row = is_lost(row.outcome.verdict) ? health.losses_in_a_row + 1 : 0;
    health.timeout = planned.method.timeout;
    const bool computed = row.outcome.verdict == Verdict::kPass && row.outcome.accuracy &&
                          row.outcome.accuracy->elements > 0;
    if (computed && (!health.known_good || planned.bytes < health.known_good->bytes)) {
      health.known_good = planned;
    }
    records.emplace_back(row);
  }
  return records;
}

void Supervisor::require_live_devices() {
  for (size_t i = 0; i < backends_.size(); ++i) {
    if (health_[i].losses_in_a_row < kLossesBeforeProbe) continue;
    health_[i].losses_in_a_row = 0;
    if (still_works(backends_[i], health_[i])) continue;
    throw UnusableError(
        fmt::format("backend {}: the device is dead: {} cases in a row were lost, and then one "
                    "that should work",
                    backends_[i].spec().label, kLossesBeforeProbe));
  }
}

// If nothing has passed yet, any operator that gets through a tiny case shows a live device.
bool Supervisor::still_works(RemoteBackend& backend, const Health& health) {
  if (const std::optional<PlannedCase>& good = health.known_good) {
    return !is_lost(check_only(case_from_id(good->id), good->method, backend).verdict);
  }
  return std::ranges::any_of(all_ops(), [&](const Op& op) {
    const Case tiny = case_from_id(op.name + "/fp32/8");
    return check_only(tiny, {.timeout = health.timeout}, backend).accuracy.has_value();
  });
}

}  // namespace opgauge
