#include "run/trial.h"

#include <fmt/core.h>

#include <cctype>
#include <cerrno>

#include "base/hash.h"
#include "base/text.h"
#include "report/host.h"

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

std::string replay_command(const Case& test, const Method& method, const RemoteBackend& backend) {
  const BackendOptions& options = backend.options();
  std::vector<std::string> words = {program_invocation_name, "run", "--case", test.id};
  const auto add = [&](const char* flag, const std::string& value) {
    words.insert(words.end(), {flag, value});
  };
  add("--backend", backend.spec().argument);
  add("--seed", std::to_string(method.seed));
  add("--tolerance", format_tolerance(method.tolerances.front()));
  if (method.mode != Mode::kBoth) add("--mode", kModeNames[method.mode]);
  if (method.cache != CacheMode::kCold) add("--cache", kCacheNames[method.cache]);
  if (method.timeout) add("--timeout", format_number(*method.timeout));
  if (options.device != 0) add("--device", std::to_string(options.device));
  if (options.threads) add("--threads", std::to_string(*options.threads));
  if (options.contract) add("--contract", kContractNames[*options.contract]);
  return shell_command(words);
}

// Readable, safe as a file name, and different for each backend, case and seed.
std::string dump_name(const Row& row) {
  constexpr size_t kLongest = 100;
  std::string name = row.test.id.substr(0, kLongest);
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; }, '_');
  const uint64_t hash = hash_text(row.method.seed, row.backend + "/" + row.test.id);
  return fmt::format("{}-{:08x}", name, hash >> 32);
}

void add_note(Outcome& outcome, const std::string& note) {
  outcome.reason += (outcome.reason.empty() ? "" : "; ") + note;
}

}  // namespace

Trial::Trial(const Case& test, const Method& method, RemoteBackend& backend)
    : backend_(backend),
      timeout_(timeout_for(test, method)),
      row_{.test = test,
           .method = method,
           .backend = backend.spec().label,
           .host = host_name(),
           .device = backend.options().device,
           .device_name = backend.info().soc,
           .replay = replay_command(test, method, backend)},
      request_{.case_id = test.id,
               .check = {method.seed, method.tolerances},
               .cache = method.cache,
               .round_seconds = method.budget / method.rounds} {}

const Outcome& Trial::check(const DumpOptions& dump) {
  if (const Objection reason = hazard(row_.test, backend_.info().contract)) {
    return row_.outcome = {Verdict::kSkipped, "not tried: " + *reason};
  }
  if (row_.method.mode == Mode::kTime) return row_.outcome;
  request_.kind = Request::Kind::kCheck;
  if (dump.folder) request_.check.dump_folder = *dump.folder / dump_name(row_);
  request_.check.dump_a_pass = dump.passes_too;
  Reply reply = backend_.ask(request_, timeout_);
  if (reply.out_of_memory) reply = backend_.ask(request_, timeout_);  // of a fresh worker
  return row_.outcome = std::move(reply.outcome).value();
}

// A wrong result is still worth timing; a case that did not run is not.
void Trial::start_timing() {
  const Mode mode = row_.method.mode;
  timing_ = mode == Mode::kTime ? row_.outcome.verdict != Verdict::kSkipped
                                : mode == Mode::kBoth && row_.outcome.accuracy;
  continue_timing(Request::Kind::kStartTiming);
}

Row Trial::finish() && {
  continue_timing(Request::Kind::kStopTiming);
  if (!timing_) return std::move(row_);
  const Latency& latency = row_.latency.emplace(summarize(rounds_, row_.test.traffic_bytes()));
  if (!latency.asynchronous) row_.threads = backend_.threads();
  if (latency.launch_gaps) add_note(row_.outcome, "the times may include gaps between launches");
  return std::move(row_);
}

void Trial::continue_timing(Request::Kind kind) {
  if (!timing_) return;
  request_.kind = kind;
  Reply reply = backend_.ask(request_, timeout_);
  if (reply.round) rounds_.push_back(std::move(*reply.round));
  if (!reply.outcome) return;
  timing_ = false;
  // A lack of memory for timing does not undo a check. Refusing what has just run is a failure.
  const bool checked = row_.outcome.accuracy.has_value();
  if (!checked || !reply.out_of_memory) {
    const Verdict verdict = reply.outcome->verdict;
    const bool had_run = checked || !rounds_.empty();
    row_.outcome.verdict =
        std::min(row_.outcome.verdict, had_run && !is_failure(verdict) ? Verdict::kFail : verdict);
  }
  add_note(row_.outcome, (checked ? "not timed: " : "") + reply.outcome->reason);
}

}  // namespace opgauge
