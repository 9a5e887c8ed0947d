#include "worker/worker.h"

#include <fcntl.h>
#include <sys/prctl.h>

#include <cfenv>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "backend/device.h"
#include "base/channel.h"
#include "base/child_process.h"
#include "base/worker_state.h"
#include "check/checker.h"
#include "check/leak_watch.h"
#include "check/output_checks.h"
#include "hardware/card_checks.h"
#include "model/messages.h"
#include "timing/round.h"
#include "worker/fatal_signals.h"

namespace opgauge {
namespace {

// This says why the refusal is no failure.
OptionalError excuse_for(const Case& test_case, const BackendInfo& backend,
                         const Refusal& refusal) {
  if (!refusal.means_unsupported) return std::nullopt;
  const Op& op = *test_case.op;
  if (!backend.entry_points.contains(op.symbol) && !is_held_to(op, backend.contract))
    return "this backend need not have the operator";
  const bool is_unexplained = is_inner_error(refusal.status) &&
                              !may_give_inner_error(test_case, backend.contract) &&
                              !backend.may_lack(op);
  return is_unexplained ? std::nullopt : exemption(test_case, backend.contract);
}

class Worker {
 public:
  Reply answer(Request request) {
    // Loading or calling a backend may have changed the floating-point environment.
    std::fesetenv(FE_DFL_ENV);
    try {
      return std::visit([this](auto& kind) { return this->carry_out(kind); }, request);
    } catch (const OutOfMemory& error) {
      // This worker, or a leak in its backend, may hold the memory that is lacking.
      return {.result = CaseResult{Verdict::kSkipped, error.what()},
              .out_of_memory = true,
              .needs_fresh_worker = true,
              .is_last = true};
    } catch (const TimingFault& fault) {
      return {.result = failed_with({fault.kind, fault.what()})};
    } catch (const UnusableError& error) {
      return {.unusable = error.what(), .is_last = true};
    } catch (const DeviceError& error) {
      return {.result = failed_with({FailureKind::kDeviceFault, error.what()}), .is_last = true};
    } catch (const std::exception& error) {
      return {.result = failed_with({FailureKind::kWorkerLost, error.what()}), .is_last = true};
    }
  }

 private:
  Reply carry_out(const OpenRequest& request) { return {.info = backend_.emplace(request).info()}; }

  static Reply carry_out(const CountRequest& request) {
    const Loader loader(request.files);
    BackendInfo info;
    info.device_count = Device(loader.api(), Device::kNone).device_count();
    return {.info = info, .is_last = true};
  }

  Reply carry_out(const CardTask& task) {
    backend_->device().keep_spare_buffers(false);
    if (!card_checks_) card_checks_.emplace(*backend_);
    return {.card = std::visit(*card_checks_, task)};
  }

  Reply carry_out(CaseRequest& request) {
    if (request.op) ops_.try_emplace(request.symbol, std::move(*request.op));
    const Op& op = ops_.at(request.symbol);
    Case test_case = PackedCase{&op, request.case_id, request.operands}.to_case();
    test_case.adopt(std::move(request.python));
    try {
      return std::visit([&](const auto& options) { return run(test_case, options); }, request.task);
    } catch (const Refusal& refusal) {
      return answer_refusal(test_case, refusal);
    }
  }

  Reply run(const Case& test_case, const RoundOptions& options) {
    // Rounds are independent only in new memory.
    backend_->device().keep_spare_buffers(false);
    if (!flusher_) flusher_.emplace(backend_->device());
    const auto judge = [&](const CaseTensors& tensors, Variation variation) {
      Case varied = test_case;
      varied.variation = variation;
      const CheckContext context{backend_->info(), reference_, options.seed};
      return OutputChecks(context, varied, tensors, {&options.tolerance, 1}).find_wrong_values();
    };
    return {.round = time_round(*backend_, *flusher_, test_case, options, judge),
            .libraries = backend_->loaded_files()};
  }

  Reply run(const Case& test_case, const CheckOptions& options) {
    backend_->device().keep_spare_buffers(true);
    if (!checker_) checker_.emplace(*backend_, reference_);
    if (!leaks_) leaks_.emplace(*backend_);
    if (!test_case.invalid_call.empty()) {
      auto [result, status] = checker_->check_invalid_call(test_case, options);
      const bool may_be_damaged = result.failure && is_inner_error(status);
      return after_status({.result = std::move(result), .is_last = may_be_damaged}, status);
    }
    if (latest_pass_ && latest_pass_->kind() != test_case.kind())
      neighbour_ = std::exchange(latest_pass_, {});
    CaseResult result = checker_->check(test_case, options, neighbour_);
    if (test_case.needs_a_kernel()) has_failed_a_call_ = false;
    if (test_case.needs_a_kernel() && result.bits) latest_pass_ = test_case;
    const OptionalError leak = result.failure ? std::nullopt : leaks_->find_leak(test_case);
    if (leak) result.add_failure({FailureKind::kLeak, *leak});
    return {.result = std::move(result), .is_last = leak.has_value()};
  }

  Reply answer_refusal(const Case& test_case, const Refusal& refusal) {
    const OptionalError excuse = excuse_for(test_case, backend_->info(), refusal);
    // Any error but a bad argument may have left the device dead, and the next case would be
    // blamed.
    const bool is_last =
        !excuse && refusal.status != ACL_SUCCESS && refusal.status != ACLNN_ERR_PARAM_INVALID;
    // Once a call of the case has worked, no earlier failure is to blame.
    has_failed_a_call_ &= refusal.means_unsupported;
    return after_status(
        {.result = excuse ? CaseResult{Verdict::kSkipped, *excuse + ": " + refusal.what()}
                          : failed_with({FailureKind::kRefused, refusal.what()}),
         .was_refused = true,
         .is_last = is_last},
        refusal.status);
  }

  // On a real card, one failed call can make all later calls return an inner error.
  Reply after_status(Reply reply, int status) {
    reply.needs_fresh_worker = reply.is_last && is_inner_error(status) && has_failed_a_call_;
    has_failed_a_call_ |= status != ACL_SUCCESS;
    return reply;
  }

  std::map<std::string, Op> ops_;
  std::optional<Backend> backend_;
  Reference reference_ = [this](const Case& checked, const Operand& output, uint64_t /*seed*/) {
    return variants_of(checked, output, backend_->info().contract);
  };
  std::optional<CacheFlusher> flusher_;
  std::optional<Checker> checker_;
  std::optional<LeakWatch> leaks_;
  std::optional<CardChecks> card_checks_;
  std::optional<Case> latest_pass_;
  // The neighbour is the latest case that passed before the kind of case changed.
  std::optional<Case> neighbour_;
  // A kernel that runs clears this.
  bool has_failed_a_call_ = false;
};

}  // namespace

void serve_requests() {
  prctl(PR_SET_NAME, "opgauge-worker");
  fcntl(kChildSocket, F_SETFD, FD_CLOEXEC);
  const Channel channel{FileDescriptor(kChildSocket)};
  fcntl(kChildSharedFile, F_SETFD, FD_CLOEXEC);
  const WorkerState state{FileDescriptor(kChildSharedFile)};
  state.adopt();
  record_fatal_signals();
  Worker worker;
  while (const auto message = channel.receive([] { return true; })) {
    if (!channel.send(to_bytes(worker.answer(parse_request(*message))))) break;
  }
}

}  // namespace opgauge
