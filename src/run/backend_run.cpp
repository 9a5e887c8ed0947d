#include "run/backend_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "ops/shapes.h"
#include "ops/tensor_files.h"
#include "run/dump_config.h"
#include "run/replay.h"
#include "store/host.h"

namespace opgauge {
namespace {

double timeout_for(const Case& test_case, const RunSettings& settings) {
  constexpr double kLeastSeconds = 60;
  constexpr double kSecondsPerElement = 2e-6;
  const double elements =
      std::max(double(test_case.output_elements()), test_case.storage_bytes() / 8);
  const double copying = kSecondsPerElement * elements;
  // A check has about ten launches, and a slow backend may reach only 2 GFLOP/s.
  constexpr double kSecondsPerFlop = 5e-9;
  const double products = kSecondsPerFlop * flop_count(test_case).value_or(0);
  return settings.timeout.value_or(
      std::round(kLeastSeconds + copying + products + settings.budget));
}

LaunchWork work_of(const Case& test_case) {
  return {test_case.traffic_bytes(), flop_count(test_case)};
}

// The name is readable, safe for a file, and different for each backend, case and seed.
std::string dump_name(const Row& row) {
  constexpr size_t kLongest = 100;
  const uint64_t hash = hash_text(row.settings.seed, row.backend + "/" + row.test_case.id);
  return fmt::format("{}-{:08x}", safe_name(row.test_case.id, kLongest), hash >> 32);
}

// The id still says that the tensor is transposed, since ids do not change.
bool is_falsely_transposed(const Case& test_case) {
  return std::ranges::any_of(test_case.operands, [](const Operand& operand) {
    return effective_layout(operand.shape, operand.layout) != operand.layout;
  });
}

}  // namespace

BackendRun::BackendRun(const PackedCase& packed, const RunSettings& settings,
                       RemoteBackend& backend, std::shared_ptr<const ImportSource> origin)
    : packed_(packed),
      backend_(backend),
      row_{.test_case = packed.to_case(),
           .settings = settings,
           .backend = backend.spec().label,
           .host = host_name(),
           .device = backend.options().device,
           .device_name = backend.info().soc,
           .replay = packed.op != nullptr ? replay_command(packed, settings, backend) : "",
           .origin = std::move(origin)} {}

OptionalError reason_not_to_try(const Case& test_case, const ImportSource* origin,
                                const BackendInfo& backend) {
  if (origin != nullptr) {
    if (OptionalError reason = origin->skip_reason(backend)) return reason;
  }
  const OptionalError reason = known_crash(test_case, backend.contract);
  return reason ? "not tried: " + *reason : reason;
}

const CaseResult& BackendRun::check(const DumpOptions& dump) {
  if (const OptionalError reason =
          reason_not_to_try(row_.test_case, row_.origin.get(), backend_.info())) {
    return row_.result = {Verdict::kSkipped, *reason};
  }
  const RunSettings& settings = row_.settings;
  python_ = backend_.options().python->run(row_, timeout_for(row_.test_case, settings));
  if (python_ && python_->lacks_inputs) return row_.result = {Verdict::kUnchecked, *python_->fault};
  if (dump.folder) dump_folder_ = *dump.folder / dump_name(row_);
  const Reply reply = ask(CheckOptions{settings.seed, settings.tolerances, dump_folder_,
                                       dump.passes_too, settings.mode != Mode::kTime});
  row_.result = reply.result.value();
  lacked_memory_ = reply.out_of_memory;
  was_refused_ = reply.was_refused;
  if (was_refused_) explain_a_missing_entry_point();
  add_what_python_found();
  finish_dump(reply);

  // A wrong result is still worth timing; a case that did not run is not.
  timing_ = row_.settings.mode != Mode::kCheck && (row_.result.accuracy || row_.result.bits);
  // The files may be large, and many cases wait for their rounds together.
  if (python_ && !python_->results.forbids_variations && row_.test_case.op->is_deterministic)
    python_.reset();
  return row_.result;
}

Reply BackendRun::ask(const CaseTask& task) {
  return backend_.ask(packed_, task, timeout_for(row_.test_case, row_.settings),
                      python_ ? python_->results : PythonResults());
}

void BackendRun::add_what_python_found() {
  CaseResult& result = row_.result;
  const Op& op = *row_.test_case.op;
  if (op.has_unfit_plugin && op.goldens.empty())
    result.add_note("the kernel's plug-in does not fit the entry point, and was not run");
  if (!python_ || result.verdict == Verdict::kSkipped) return;
  if (python_->fault && result.failure) return result.add_note(*python_->fault);
  if (python_->fault) {
    // No definition says whether an input may be empty while the output is not.
    const auto is_empty = [](const Operand* input) { return element_count(input->shape) == 0; };
    const bool is_excused = std::ranges::any_of(row_.test_case.inputs(), is_empty);
    result.verdict = Verdict::kUnchecked;
    result.reason = (is_excused ? "unjudged: an input is empty; " : "") + *python_->fault;
  } else if (!python_->doubt.empty() && result.verdict == Verdict::kPass &&
             is_derived(row_.settings.tolerances.front().profile)) {
    result.verdict = Verdict::kUnchecked;
    result.reason = "unjudged: " + python_->doubt;
    result.grade.clear();
  }
}

// A worker that is lost cannot dump its inputs, so they are made again here.
void BackendRun::finish_dump(const Reply& reply) {
  CaseResult& result = row_.result;
  if (dump_folder_.empty()) return;
  if (is_lost(result.verdict) && row_.test_case.invalid_call.empty()) {
    Case launched = row_.test_case;
    if (python_) launched.adopt(python_->results);
    launched.variation = reply.variation;
    dump_inputs(dump_folder_, launched, row_.settings.seed);
    result.dump_folder = dump_folder_;
  }
  if (!result.dump_folder.empty()) write_dump_config(row_);
}

void BackendRun::explain_a_missing_entry_point() {
  const Op& op = *row_.test_case.op;
  const BackendInfo& info = backend_.info();
  if (info.entry_points.contains(op.symbol)) return;
  CaseResult& result = row_.result;
  if (result.verdict == Verdict::kSkipped && row_.settings.names_its_op &&
      !is_documented_to_lack(op, info.contract)) {
    result = failed_with({FailureKind::kRefused, lack_of(op.symbol)});
  }
  if (op.is_tuned() || !op.is_shipped) return;
  const bool is_on_ascend = !op.support.empty() && !is_ascend(info.contract);
  result.add_note(is_on_ascend ? "the backends torch and ascend have it"
                               : "the backend torch has it");
}

void BackendRun::time_round() {
  if (!timing_) return;
  const RunSettings& settings = row_.settings;
  // The roof costs as much as the kernel does, and every second round is enough to follow a drift.
  const bool with_roof = rounds_.size() % 2 == 0;
  const RoundOptions options{settings.seed, settings.cache,   settings.budget / settings.rounds,
                             with_roof,     row_.result.bits, settings.tolerances.front()};
  Reply reply = ask(options);
  if (!reply.round) return stop_timing(reply);
  rounds_.push_back(std::move(*reply.round));
}

void BackendRun::stop_timing(const Reply& reply) {
  timing_ = false;
  lacked_memory_ = reply.out_of_memory;
  CaseResult& result = row_.result;
  const CaseResult& cause = reply.result.value();
  if (lacked_memory_) {
    // A lack of memory does not undo a check.
    if (!result.accuracy) result.verdict = std::min(result.verdict, Verdict::kSkipped);
    result.add_note("not timed: " + cause.reason);
  } else if (cause.verdict == Verdict::kSkipped) {
    result.add_failure({FailureKind::kRefused, "it ran before, but now " + cause.reason});
  } else {
    result.add_failure(cause.failure.value(), cause.reason);
  }
  if (is_failure(result.verdict)) result.grade.clear();
  if (result.dump_folder.empty()) finish_dump(reply);
}

Row BackendRun::finish() && {
  if (timing_) {
    const Latency& latency = row_.latency.emplace(summarize(rounds_, work_of(row_.test_case)));
    if (!latency.asynchronous) row_.threads = backend_.threads();
    if (latency.launch_gaps) row_.result.add_note("the times may include gaps between launches");
  }
  // A contract may excuse a case from its floors, but a card that is short of memory may not.
  if ((timing_ || lacked_memory_) && row_.settings.mode != Mode::kCheck) {
    for (std::string& miss :
         row_.settings.floors.missed_by(row_.latency, work_of(row_.test_case))) {
      row_.result.add_failure({FailureKind::kFloor, std::move(miss)});
    }
  }
  if (is_falsely_transposed(row_.test_case) && row_.result.bits) {
    row_.result.add_note("not transposed, which takes two axes");
  }
  return std::move(row_);
}

CaseResult check_only(const PackedCase& packed, RunSettings settings, RemoteBackend& backend) {
  settings.tolerances.resize(1);
  return BackendRun(packed, settings, backend).check();
}

}  // namespace opgauge
