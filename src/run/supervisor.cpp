#include "run/supervisor.h"

#include <cerrno>

#include "base/text.h"
#include "report/host.h"
#include "sweep/expand.h"

namespace opgauge {
namespace {

using Kind = Request::Kind;

double timeout_for(const PlannedCase& planned, const Case& test) {
  constexpr double kLeastSeconds = 60;
  constexpr double kSecondsPerElement = 2e-6;
  const double elements = std::max(double(element_count(test.output().shape)), planned.bytes / 8);
  const double patience = kLeastSeconds + kSecondsPerElement * elements;
  return planned.method.timeout.value_or(patience + planned.method.budget);
}

std::string replay_command(const PlannedCase& planned, const RemoteBackend& backend) {
  const Method& method = planned.method;
  const BackendOptions& options = backend.options();
  std::vector<std::string> words = {program_invocation_name, "run", "--case", planned.id};
  const auto add = [&](const char* flag, const std::string& value) {
    words.insert(words.end(), {flag, value});
  };
  add("--backend", backend.spec().argument);
  add("--seed", std::to_string(method.seed));
  add("--tolerance", kToleranceNames[method.tolerance]);
  if (method.mode != Mode::kBoth) add("--mode", kModeNames[method.mode]);
  if (method.cache != CacheMode::kCold) add("--cache", kCacheNames[method.cache]);
  if (method.timeout) add("--timeout", format_number(*method.timeout));
  if (options.device != 0) add("--device", std::to_string(options.device));
  if (options.threads) add("--threads", std::to_string(*options.threads));
  if (options.contract) add("--contract", kContractNames[*options.contract]);
  add("--out", "none");
  return shell_command(words);
}

void add_note(Outcome& outcome, const std::string& note) {
  outcome.reason += (outcome.reason.empty() ? "" : "; ") + note;
}

// One case on one backend.
class Trial {
 public:
  Trial(const PlannedCase& planned, const Case& test, RemoteBackend& backend)
      : backend_(backend),
        timeout_(timeout_for(planned, test)),
        row_{.test = test,
             .method = planned.method,
             .backend = backend.spec().label,
             .host = host_name(),
             .device = backend.options().device,
             .device_name = backend.info().soc,
             .replay = replay_command(planned, backend)} {}

  void check() {
    if (row_.method.mode != Mode::kTime) row_.outcome = ask(Kind::kCheck).outcome.value();
  }

  // A wrong result is still worth timing; a case that did not run is not.
  void start_timing() {
    timing_ = row_.method.mode == Mode::kTime ||
              (row_.method.mode == Mode::kBoth && row_.outcome.accuracy);
    continue_timing(Kind::kStartTiming);
  }

  void time_round() { continue_timing(Kind::kTimeRound); }

  Row finish() && {
    continue_timing(Kind::kStopTiming);
    if (!timing_) return std::move(row_);
    const Latency& latency = row_.latency.emplace(summarize(rounds_, row_.test.traffic_bytes()));
    if (!latency.asynchronous) row_.threads = backend_.threads();
    if (latency.launch_gaps) add_note(row_.outcome, "the times may include gaps between launches");
    return std::move(row_);
  }

 private:
  Reply ask(Kind kind) {
    return backend_.ask({.kind = kind, .case_id = row_.test.id, .method = row_.method}, timeout_);
  }

  void continue_timing(Kind kind) {
    if (!timing_) return;
    Reply reply = ask(kind);
    if (reply.round) rounds_.push_back(std::move(*reply.round));
    if (!reply.outcome) return;
    timing_ = false;
    // A lack of memory for timing does not undo a check.
    const bool checked = row_.outcome.accuracy.has_value();
    if (!checked || is_failure(reply.outcome->verdict)) {
      row_.outcome.verdict = std::min(row_.outcome.verdict, reply.outcome->verdict);
    }
    add_note(row_.outcome, (checked ? "not timed: " : "") + reply.outcome->reason);
  }

  RemoteBackend& backend_;
  double timeout_;
  Row row_;
  bool timing_ = false;
  std::vector<Round> rounds_;
};

}  // namespace

std::vector<Row> run_case(const PlannedCase& planned, std::vector<RemoteBackend>& backends) {
  const Case test = case_from_id(planned.id);
  std::vector<Trial> trials;
  trials.reserve(backends.size());
  for (RemoteBackend& backend : backends) trials.emplace_back(planned, test, backend).check();
  for (Trial& trial : trials) trial.start_timing();
  for (int round = 0; round < planned.method.rounds; ++round) {
    for (size_t i = 0; i < trials.size(); ++i) {
      trials[round % 2 == 0 ? i : trials.size() - 1 - i].time_round();
    }
  }
  std::vector<Row> rows;
  for (Trial& trial : trials) {
    Row& row = rows.emplace_back(std::move(trial).finish());
    const std::optional<Latency>& first = rows.front().latency;
    if (rows.size() > 1 && first && row.latency && first->median_us * row.latency->median_us > 0) {
      row.time_ratio = row.latency->median_us / first->median_us;
    }
  }
  return rows;
}

}  // namespace opgauge
