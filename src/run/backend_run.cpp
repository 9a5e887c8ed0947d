#include "run/backend_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "run/replay.h"
#include "store/host.h"

namespace opgauge {
namespace {

double timeout_for(const Case& test_case, const RunSettings& settings) {
  constexpr double kLeastSeconds = 60;
  constexpr double kSecondsPerElement = 2e-6;
  const double elements =
      std::max(double(element_count(test_case.output().shape)), test_case.storage_bytes() / 8);
  const double judging = kSecondsPerElement * elements * double(settings.tolerances.size());
  return settings.timeout.value_or(std::round(kLeastSeconds + judging + settings.budget));
}

// Readable, safe as a file name, and different for each backend, case and seed.
std::string dump_name(const Row& row) {
  constexpr size_t kLongest = 100;
  const uint64_t hash = hash_text(row.settings.seed, row.backend + "/" + row.test_case.id);
  return fmt::format("{}-{:08x}", safe_name(row.test_case.id, kLongest), hash >> 32);
}

// Its id says that a tensor is transposed, since ids do not change.
bool is_falsely_transposed(const Case& test_case) {
  return std::ranges::any_of(test_case.operands, [](const Operand& operand) {
    return effective_layout(operand.shape, operand.layout) != operand.layout;
  });
}

}  // namespace

BackendRun::BackendRun(const Case& test_case, const RunSettings& settings, RemoteBackend& backend,
                       std::shared_ptr<const ImportSource> origin)
    : backend_(backend),
      row_{.test_case = test_case,
           .settings = settings,
           .backend = backend.spec().label,
           .host = host_name(),
           .device = backend.options().device,
           .device_name = backend.info().soc,
           .replay = test_case.op != nullptr ? replay_command(test_case, settings, backend) : "",
           .origin = std::move(origin)},
      request_{.case_id = test_case.id,
               .check = {.seed = settings.seed,
                         .tolerances = settings.tolerances,
                         .judges_values = settings.mode != Mode::kTime},
               .cache = settings.cache,
               .round_seconds = settings.budget / settings.rounds} {}

OptionalError reason_not_to_try(const Case& test_case, const ImportSource* origin,
                                const BackendInfo& backend) {
  if (origin != nullptr) {
    if (OptionalError reason = origin->skip_reason(backend)) return reason;
  }
  const OptionalError reason = known_crash(test_case, backend.contract);
  return reason ? "not tried: " + *reason : reason;
}

const CaseResult& BackendRun::check(const DumpOptions& dump, const Meanwhile& meanwhile) {
  if (const OptionalError reason =
          reason_not_to_try(row_.test_case, row_.origin.get(), backend_.info())) {
    return row_.result = {Verdict::kSkipped, *reason};
  }
  request_.kind = Request::Kind::kCheck;
  if (dump.folder) request_.check.dump_folder = *dump.folder / dump_name(row_);
  request_.check.dump_a_pass = dump.passes_too;
  Reply reply = backend_.ask(request_, timeout_for(row_.test_case, row_.settings), meanwhile);
  row_.result = std::move(reply.result).value();
  lacked_memory_ = reply.out_of_memory;
  was_refused_ = reply.was_refused;
  request_.bits = row_.result.bits;
  // A wrong result is still worth timing; a case that did not run is not.
  timing_ = row_.settings.mode != Mode::kCheck && (row_.result.accuracy || row_.result.bits);
  return row_.result;
}

void BackendRun::time_round() {
  if (!timing_) return;
  request_.kind = Request::Kind::kTimeRound;
  // Often enough for the roof to drift with the kernel; it costs as much as the kernel does.
  request_.with_roof = rounds_.size() % 2 == 0;
  Reply reply = backend_.ask(request_, timeout_for(row_.test_case, row_.settings));
  if (!reply.round) return stop_timing(reply);
  rounds_.push_back(std::move(*reply.round));
}

void BackendRun::stop_timing(const Reply& reply) {
  timing_ = false;
  lacked_memory_ = reply.out_of_memory;
  CaseResult& result = row_.result;
  const CaseResult& cause = reply.result.value();
  if (lacked_memory_) {
    // That does not undo a check.
    if (!result.accuracy) result.verdict = std::min(result.verdict, Verdict::kSkipped);
    add_note(result, "not timed: " + cause.reason);
  } else if (cause.verdict == Verdict::kSkipped) {
    add_failure(result, "refused: it ran before, but now " + cause.reason);
  } else {
    add_failure(result, cause.reason, cause.verdict);
  }
  if (is_failure(result.verdict)) result.grade.clear();
}

std::vector<double> BackendRun::rounds_us() const { return medians_of(rounds_); }

Row BackendRun::finish() && {
  if (timing_) {
    const Latency& latency =
        row_.latency.emplace(summarize(rounds_, row_.test_case.traffic_bytes()));
    if (!latency.asynchronous) row_.threads = backend_.threads();
    if (latency.launch_gaps) add_note(row_.result, "the times may include gaps between launches");
  }
  // A contract may excuse a case from its floors, but a card that is short of memory may not.
  if ((timing_ || lacked_memory_) && row_.settings.mode != Mode::kCheck) hold_to_floors();
  if (is_falsely_transposed(row_.test_case) && row_.result.bits) {
    add_note(row_.result, "not transposed, which takes two axes");
  }
  return std::move(row_);
}

void BackendRun::hold_to_floors() {
  for (std::string& miss :
       row_.settings.floors.missed_by(row_.latency, row_.test_case.traffic_bytes())) {
    add_failure(row_.result, std::move(miss));
  }
}

CaseResult check_only(const Case& test_case, RunSettings settings, RemoteBackend& backend) {
  settings.tolerances.resize(1);
  return BackendRun(test_case, settings, backend).check();
}

}  // namespace opgauge
