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

void add_note(Outcome& outcome, const std::string& note) {
  outcome.reason += (outcome.reason.empty() ? "" : "; ") + note;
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
               .check = {method.seed, method.tolerances},
               .cache = method.cache,
               .round_seconds = method.budget / method.rounds} {}

Objection Trial::reason_not_to_try() const {
  if (row_.origin) {
    if (Objection reason = row_.origin->skip_reason(backend_.info())) return reason;
  }
  const Objection reason = hazard(row_.test, backend_.info().contract);
  return reason ? "not tried: " + *reason : reason;
}

const Outcome& Trial::check(const DumpOptions& dump, const Meanwhile& meanwhile) {
  if (const Objection reason = reason_not_to_try())
    return row_.outcome = {Verdict::kSkipped, *reason};
  const Mode mode = row_.method.mode;
  if (mode != Mode::kTime) {
    request_.kind = Request::Kind::kCheck;
    if (dump.folder) request_.check.dump_folder = *dump.folder / dump_name(row_);
    request_.check.dump_a_pass = dump.passes_too;
    Reply reply = backend_.ask(request_, timeout_for(row_.test, row_.method), meanwhile);
    row_.outcome = std::move(reply.outcome).value();
    lacked_memory_ = reply.out_of_memory;
  }
  // A wrong result is still worth timing; a case that did not run is not.
  timing_ = mode == Mode::kTime || (mode == Mode::kBoth && row_.outcome.accuracy);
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
  const bool is_checked = outcome.accuracy.has_value();
  add_note(outcome, (is_checked ? "not timed: " : "") + reply.outcome.value().reason);
  // A lack of memory for timing does not undo a check.
  if (lacked_memory_ && is_checked) return;
  const bool refuses_what_it_ran =
      reply.outcome->verdict == Verdict::kSkipped && (is_checked || !rounds_.empty());
  outcome.verdict =
      std::min(outcome.verdict, refuses_what_it_ran ? Verdict::kFail : reply.outcome->verdict);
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
  return std::move(row_);
}

void Trial::hold_to_floors() {
  Outcome& outcome = row_.outcome;
  for (std::string miss : row_.method.floors.missed_by(row_.latency, row_.test.traffic_bytes())) {
    // A reason starts with what broke, so a mere note goes behind.
    if (!is_failure(outcome.verdict)) std::swap(outcome.reason, miss);
    if (!miss.empty()) add_note(outcome, miss);
    outcome.verdict = Verdict::kFail;
  }
}

Outcome check_only(const Case& test, Method method, RemoteBackend& backend) {
  method.mode = Mode::kCheck;
  method.tolerances.resize(1);
  return Trial(test, method, backend).check();
}

}  // namespace opgauge
