#include "run/accept/stages.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "run/backend_run.h"
#include "run/device_health.h"
#include "run/entry_point_checks.h"

namespace opgauge {
namespace {

// A step takes seconds on a sound card, and must still end on one that is a hundred times slower.
constexpr double kStepTimeout = 120;

void record_case(CardRecord& record, const Row& row) {
  constexpr size_t kMostFailuresKept = 10;
  const CaseResult& result = row.result;
  CardRecord::Operators& operators = record.operators;
  ++operators.verdicts[result.verdict];
  if (is_failure(result.verdict) && operators.failures.size() < kMostFailuresKept)
    operators.failures.push_back({row.test_case.id, result.reason, row.replay});
  if (result.verdict == Verdict::kPass && result.accuracy && row.test_case.op->is_deterministic)
    record.digests[row.test_case.id] = fmt::format("{:016x}", result.accuracy->digest);
}

}  // namespace

void take_inventory(Card& card, const AcceptOptions& options, size_t cards) {
  BackendOptions setup = options.backend_options;
  setup.device = card.record().index;
  // Devices on the host share its cores, and one core is left for all else.
  if (!setup.threads) setup.threads = std::max<int>(1, int((available_cores() - 1) / cards));
  const BackendInfo info = card.backend.emplace(options.backend, setup, options.catalogue).info();
  card.update([&](CardRecord& record) {
    record.soc = info.soc;
    record.memory_bytes = info.memory_bytes;
  });
  auto identity = card.ask<CardIdentity>(IdentifyTask{}, kStepTimeout);
  identity.versions.insert(info.versions.begin(), info.versions.end());
  card.update([&](CardRecord& record) { record.identity = identity; });
}

void check_memory(Card& card, size_t cards) {
  // The runtime needs a little memory for the copies. A host needs most of its own.
  const MemoryTask task = card.record().identity.shares_host_memory
                              ? MemoryTask{0.25 / double(cards), uint64_t{4} << 30}
                              : MemoryTask{0.98};
  while (card.share_done < 1) {
    const auto report = card.ask<MemoryReport>(task, kStepTimeout);
    card.update([&](CardRecord& record) { record.memory = report; });
    card.share_done = report.share_done;
  }
}

void time_transfer_round(Card& card) {
  const auto round = card.ask<TransferRound>(TransferTask{}, kStepTimeout);
  card.update([&](CardRecord& record) { record.transfers.push_back(round); });
}

void time_warm_transfers(Card& card) {
  constexpr int kRounds = 5;
  if (!card.record().has_finished(Stage::kTransfers)) return;
  // Cards may share a link to the host.
  static std::mutex link;
  for (int i = 0; i < kRounds; ++i) {
    // Rounds in a row would all meet the same busy moment of the host.
    if (i > 0) std::this_thread::sleep_for(std::chrono::milliseconds(100));
    const std::scoped_lock lock(link);
    const auto round = card.ask<TransferRound>(TransferTask{}, kStepTimeout);
    card.update([&](CardRecord& record) { record.warm_transfers.push_back(round); });
  }
}

Plan plan_short_sweep(const AcceptOptions& options, const BackendInfo& backend) {
  const Selection selection{.flags = {{"op", "all", {"accept"}}, {"battery", "short", {"accept"}}},
                            .exclusions = options.exclusions};
  if (backend.entry_points.empty()) return {};
  return make_plan(selection, options.catalogue,
                   [&](const Op& op) { return !backend.may_lack(op); });
}

void check_operators(Card& card, const Plan& plan) {
  RemoteBackend& backend = card.backend.value();
  DeviceHealth health;
  std::set<std::string> exercised;
  for (const PlannedCase& planned : plan.cases) {
    BackendRun case_run(planned, *planned.settings, backend);
    case_run.check();
    if (case_run.lacked_memory())
      throw UnusableError(planned.id + " " + case_run.row().result.reason);
    const Row& row = case_run.row();
    if (row.result.bits && row.test_case.needs_a_kernel()) exercised.insert(planned.op->symbol);
    card.update([&](CardRecord& record) {
      record_case(record, row);
      record.operators.entry_points = std::ssize(exercised);
    });
    health.observe(planned, row);
    health.require_alive(backend);
    card.share_done = double(&planned - plan.cases.data()) / double(plan.cases.size());
  }
  for (const std::string& fault : find_dead_entry_points(plan, exercised, backend))
    throw UnusableError(fault);
}

}  // namespace opgauge
