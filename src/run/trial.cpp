#include "run/trial.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "report/host.h"
#include "run/replay.h"

namespace opgauge {
namespace {

double timeout_for(const Case& test, const Method& method) {
  constexpr double kLeastSeconds = 60;
  constexpr double kSecondsPerElement = 2e-6;
  const double elements =
      std::max(double(element_count(test.output().shape)), test.storage_bytes() / 8);
  const double judging = kSecondsPerElement * elements * double(method.tolerances.size());
  return method.timeout.value_or(std::round(kLeastSeconds + judging + method.budget));
}

// Readable, safe as a file name, and different for each backend, case and seed.
std::string dump_name(const Row& row) {
  constexpr size_t kLongest = 100;
  const uint64_t hash = hash_text(row.method.seed, row.backend + "/" + row.test.id);
  return fmt::format("{}-{:08x}", safe_name(row.test.id, kLongest), hash >> 32);
}

// Its id says that a tensor is transposed, since ids do not change.
bool is_falsely_transposed(const Case& test) {
  return std::ranges::any_of(test.operands, [](const Operand& operand) {
    return effective_layout(operand.shape, operand.layout) != operand.layout;
  });
}

}  // namespace

Trial::Trial(const Case& test, const Method& method, RemoteBackend& backend,
             std::shared_ptr<const Origin> origin)
    : backend_(backend),
      row_{.test = test,
           .method = method,
           .backend = backend.spec().label,
           .host = host_name(),
           .device = backend.options().device,
           .device_name = backend.info().soc,
           .replay = test.op != nullptr ? replay_command(test, method, backend) : "",
           .origin = std::move(origin)},
      request_{.case_id = test.id,
               .check = {.seed = method.seed,
                         .tolerances = method.tolerances,
                         .judges_values = method.mode != Mode::kTime},
               .cache = method.cache,
               .round_seconds = method.budget / method.rounds} {}

Objection reason_not_to_try(const Case& test, const Origin* origin, const BackendInfo& backend) {
  if (origin != nullptr) {
    if (Objection reason = origin->skip_reason(backend)) return reason;
  }
  const Objection reason = hazard(test, backend.contract);
  return reason ? "not tried: " + *reason : reason;
}

const Outcome& Trial::check(const DumpOptions& dump, const Meanwhile& meanwhile) {
  if (const Objection reason = reason_not_to_try(row_.test, row_.origin.get(), backend_.info())) {
    return row_.outcome = {Verdict::kSkipped, *reason};
  }
  request_.kind = Request::Kind::kCheck;
  if (dump.folder) request_.check.dump_folder = *dump.folder / dump_name(row_);
  request_.check.dump_a_pass = dump.passes_too;
  Reply reply = backend_.ask(request_, timeout_for(row_.test, row_.method), meanwhile);
  row_.outcome = std::move(reply.outcome).value();
  lacked_memory_ = reply.out_of_memory;
  was_refused_ = reply.was_refused;
  request_.bits = row_.outcome.bits;
  // A wrong result is still worth timing; a case that did not run is not.
  timing_ = row_.method.mode != Mode::kCheck && (row_.outcome.accuracy || row_.outcome.bits);
  return row_.outcome;
}

void Trial::time_round() {
  if (!timing_) return;
  request_.kind = Request::Kind::kTimeRound;
  // Often enough for the roof to drift with the kernel; it costs as much as the kernel does.
  request_.with_roof = rounds_.size() % 2 == 0;
  Reply reply = backend_.ask(request_, timeout_for(row_.test, row_.method));
  if (!reply.round) return stop_timing(reply);
  rounds_.push_back(std::move(*reply.round));
}

void Trial::stop_timing(const Reply& reply) {
  timing_ = false;
  lacked_memory_ = reply.out_of_memory;
  Outcome& outcome = row_.outcome;
  const Outcome& cause = reply.outcome.value();
  if (lacked_memory_) {
    // That does not undo a check.
    if (!outcome.accuracy) outcome.verdict = std::min(outcome.verdict, Verdict::kSkipped);
    add_note(outcome, "not timed: " + cause.reason);
  } else if (cause.verdict == Verdict::kSkipped) {
    add_failure(outcome, "refused: it ran before, but now " + cause.reason);
  } else {
    add_failure(outcome, cause.reason, cause.verdict);
  }
  if (is_failure(outcome.verdict)) outcome.grade.clear();
}

std::vector<double> Trial::rounds_us() const { return medians_of(rounds_); }

Row Trial::finish() && {
  if (timing_) {
    const Latency& latency = row_.latency.emplace(summarize(rounds_, row_.test.traffic_bytes()));
    if (!latency.asynchronous) row_.threads = backend_.threads();
    if (latency.launch_gaps) add_note(row_.outcome, "the times may include gaps between launches");
  }
  // A contract may excuse a case from its floors, but a card that is short of memory may not.
  if ((timing_ || lacked_memory_) && row_.method.mode != Mode::kCheck) hold_to_floors();
  if (is_falsely_transposed(row_.test) && row_.outcome.bits) {
    add_note(row_.outcome, "not transposed, which takes two axes");
  }
  return std::move(row_);
}

void Trial::hold_to_floors() {
  for (std::string& miss : row_.method.floors.missed_by(row_.latency, row_.test.traffic_bytes())) {
    add_failure(row_.outcome, std::move(miss));
  }
}

Outcome check_only(const Case& test, Method method, RemoteBackend& backend) {
  method.tolerances.resize(1);
  return Trial(test, method, backend).check();
}

}  // namespace opgauge
