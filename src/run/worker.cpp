#include "run/worker.h"

#include <fcntl.h>
#include <sys/prctl.h>

#include <cfenv>

#include "check/checker.h"
#include "run/channel.h"
#include "run/protocol.h"
#include "sweep/expand.h"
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
      reply.out_of_memory = true;
      return reply;
    } catch (const Refusal& error) {
      const Objection excuse = exemption(case_from_id(request.case_id), backend_->info().contract);
      if (excuse && error.means_unsupported()) {
        return give_up(Verdict::kSkipped, *excuse + ": " + error.what(), false);
      }
      return give_up(Verdict::kFail, std::string("refused: ") + error.what(), false);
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
      case Request::Kind::kCheck: {
        backend_->device().keep_spare_buffers(true);
        const Case test = case_from_id(request.case_id);
        return {test.misuse.empty() ? check_case(*backend_, test, request.check)
                                    : check_misuse(*backend_, test)};
      }
      case Request::Kind::kTimeRound:
        // Rounds are independent only in new memory.
        backend_->device().keep_spare_buffers(false);
        if (!flusher_) flusher_.emplace(backend_->device());
        return {.round = time_round(
                    *backend_, *flusher_, case_from_id(request.case_id),
                    {request.check.seed, request.cache, request.round_seconds, request.with_roof})};
    }
    return {};
  }

  static Reply give_up(Verdict verdict, std::string reason, bool is_last) {
    return {.outcome = Outcome{verdict, std::move(reason)}, .is_last = is_last};
  }

  std::optional<Backend> backend_;
  std::optional<CacheFlusher> flusher_;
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
