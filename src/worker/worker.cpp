#include "worker/worker.h"

#include <fcntl.h>
#include <sys/prctl.h>

#include <cfenv>

#include "base/channel.h"
#include "check/checker.h"
#include "check/leak_watch.h"
#include "config/expand.h"
#include "model/messages.h"
#include "run/refusals.h"
#include "timing/round.h"

namespace opgauge {
namespace {

class Worker {
 public:
  Reply answer(const Request& request) {
    // Loading or calling a backend may have changed it.
    std::fesetenv(FE_DFL_ENV);
    try {
      return carry_out(request);
    } catch (const OutOfMemory& error) {
      // What this worker holds, or its backend has leaked, may be what is lacking.
      Reply reply = give_up(Verdict::kSkipped, error.what(), true);
      reply.out_of_memory = reply.needs_fresh_worker = true;
      return reply;
    } catch (const Refusal& error) {
      return answer_refusal(case_from_id(request.case_id), error);
    } catch (const TimingFault& error) {
      return give_up(Verdict::kFail, error.what(), false);
    } catch (const UnusableError& error) {
      return {.unusable = error.what(), .is_last = true};
    } catch (const DeviceError& error) {
      return give_up(Verdict::kCrash, std::string("device fault: ") + error.what(), true);
    } catch (const std::exception& error) {
      return give_up(Verdict::kCrash, error.what(), true);
    }
  }

 private:
  Reply carry_out(const Request& request) {
    switch (request.kind) {
      case Request::Kind::kOpen:
        backend_.emplace(request.files, request.device, request.contract);
        return {.info = backend_->info()};
      case Request::Kind::kCheck:
        return check(case_from_id(request.case_id), request.check);
      case Request::Kind::kTimeRound:
        // Rounds are independent only in new memory.
        backend_->device().keep_spare_buffers(false);
        if (!flusher_) flusher_.emplace(backend_->device());
        return {.round = time_round(*backend_, *flusher_, case_from_id(request.case_id),
                                    {request.check.seed, request.cache, request.round_seconds,
                                     request.with_roof, request.bits})};
    }
    return {};
  }

  Reply check(const Case& test_case, const CheckOptions& options) {
    backend_->device().keep_spare_buffers(true);
    if (!stream_) stream_.emplace(backend_->device());
    if (!leaks_) leaks_.emplace(*backend_);
    if (!test_case.invalid_call.empty()) {
      auto [result, status] = check_invalid_call(*backend_, *stream_, test_case, options);
      const bool is_damaged = is_failure(result.verdict) && is_inner_error(status);
      return after_status({.result = std::move(result), .is_last = is_damaged}, status);
    }
    if (latest_pass_ && latest_pass_->kind() != test_case.kind())
      neighbour_ = std::exchange(latest_pass_, {});
    CaseResult result = check_case(*backend_, *stream_, test_case, options, neighbour_);
    if (test_case.needs_a_kernel()) has_failed_a_call_ = false;
    if (test_case.needs_a_kernel() && result.bits) latest_pass_ = test_case;
    const OptionalError leak =
        is_failure(result.verdict) ? std::nullopt : leaks_->find_leak(test_case);
    if (leak) add_failure(result, *leak);
    return {.result = std::move(result), .is_last = leak.has_value()};
  }

  Reply answer_refusal(const Case& test_case, const Refusal& refusal) {
    const OptionalError excuse = excuse_for(test_case, backend_->info(), refusal);
    // Any error but a bad argument may have left the device dead, and the next case would be
    // blamed.
    const bool is_last =
        !excuse && refusal.status() != ACL_SUCCESS && refusal.status() != ACLNN_ERR_PARAM_INVALID;
    Reply reply = give_up(excuse ? Verdict::kSkipped : Verdict::kFail,
                          excuse.value_or("refused") + ": " + refusal.what(), is_last);
    reply.was_refused = true;
    // Once a call of the case has worked, no earlier failure is to blame.
    has_failed_a_call_ &= refusal.means_unsupported();
    return after_status(std::move(reply), refusal.status());
  }

  // On a real card, one failed call can make all later ones return an inner error.
  Reply after_status(Reply reply, int status) {
    reply.needs_fresh_worker = reply.is_last && is_inner_error(status) && has_failed_a_call_;
    has_failed_a_call_ |= status != ACL_SUCCESS;
    return reply;
  }

  static Reply give_up(Verdict verdict, std::string reason, bool is_last) {
    return {.result = CaseResult{verdict, std::move(reason)}, .is_last = is_last};
  }

  std::optional<Backend> backend_;
  std::optional<CacheFlusher> flusher_;
  std::optional<StreamProbe> stream_;
  std::optional<LeakWatch> leaks_;
  std::optional<Case> latest_pass_;
  std::optional<Case> neighbour_;   // the latest pass before a change of kind
  bool has_failed_a_call_ = false;  // since a kernel last ran
};

}  // namespace

void serve_requests() {
  prctl(PR_SET_NAME, "opgauge-worker");
  fcntl(kWorkerChannel, F_SETFD, FD_CLOEXEC);
  const Channel channel{FileDescriptor(kWorkerChannel)};
  Worker worker;
  while (const auto message = channel.receive([] { return true; })) {
    if (!channel.send(serialize(worker.answer(parse_request(*message))))) break;
  }
}

}  // namespace opgauge
