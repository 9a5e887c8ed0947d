#include "run/worker_process.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "base/channel.h"
#include "base/errors.h"
#include "base/interrupt.h"
#include "base/stopwatch.h"
#include "base/worker_state.h"
#include "run/crash_site.h"

namespace opgauge {
namespace {

ChildCommand worker_command(const Environment& environment, const std::string& wrapper, int state) {
  if (wrapper.empty()) return {"/proc/self/exe", {"opgauge", "worker"}, environment, state};
  const std::string command = wrapper == "gdb" ? "gdb -q -ex run -ex backtrace --args" : wrapper;
  return {"/bin/sh",
          {"sh", "-c", "exec " + command + " \"$0\" worker", real_path("/proc/self/exe")},
          environment,
          state,
          true};
}

class WorkerProcess final : public WorkerLink {
 public:
  WorkerProcess(const Environment& environment, const std::string& wrapper)
      : is_wrapped_(!wrapper.empty()),
        process_(worker_command(environment, wrapper, state_.descriptor())),
        channel_(process_.take_socket()) {}

  OptionalError shut_down() override {
    constexpr double kSecondsToShutDown = 15;
    if (!std::exchange(is_sound_, false)) return std::nullopt;
    channel_.close();
    if (!ends_within(kSecondsToShutDown))
      return fmt::format("the worker had not ended after {:g} s", kSecondsToShutDown);
    return process_.has_succeeded() ? OptionalError() : cause_of_death();
  }

  Reply ask(const Request& request, double timeout_seconds) override {
    throw_if_interrupted();
    is_sound_ = false;
    state_.activity().phase = Phase::kOutside;
    state_.activity().variation = 0;
    Reply reply = wait_for_reply(channel_.send(to_bytes(request)), timeout_seconds);
    reply.variation = static_cast<Variation>(state_.activity().variation.load());
    is_sound_ = !reply.is_last;
    // A profiler writes its results when the worker has ended.
    if (reply.is_last && is_wrapped_) {
      channel_.close();
      ends_within(0);
    }
    return reply;
  }

 private:
  Reply wait_for_reply(bool is_sent, double timeout_seconds) {
    Stopwatch since_last_look;
    double waited = 0;
    bool timed_out = false;
    const auto keep_waiting = [&] {
      throw_if_interrupted();
      // The time since the last look is the golden model's if that is at work now.
      const double seconds = std::exchange(since_last_look, {}).seconds();
      waited += state_.activity().own_work > 0 || is_wrapped_ ? 0 : seconds;
      timed_out = waited > timeout_seconds;
      return !timed_out && !process_.has_ended();
    };
    const auto lost = [this](FailureKind kind, std::string detail) {
      Reply reply{.result = failed_with({kind, std::move(detail)}), .is_last = true};
      reply.result->add_note(crash_site(state_.activity()));
      return reply;
    };
    std::optional<std::string> message;
    try {
      if (is_sent) message = channel_.receive(keep_waiting);
    } catch (const DamagedMessage&) {
      return lost(FailureKind::kWorkerLost, "the worker's answer was damaged");
    }
    if (timed_out)
      return lost(FailureKind::kNoAnswer, fmt::format("no answer in {:g} s", timeout_seconds));
    return message ? parse_reply(*message) : lost(FailureKind::kWorkerLost, cause_of_death());
  }

  // A user may stay in a debugger for any time.
  bool ends_within(double seconds) {
    constexpr double kSecondsBetweenLooks = 0.1;
    while (is_wrapped_ && !process_.ends_within(kSecondsBetweenLooks)) {
    }
    return process_.ends_within(seconds);
  }

  std::string cause_of_death() {
    constexpr double kSecondsToDumpCore = 5;
    if (!ends_within(kSecondsToDumpCore)) return "the worker's channel was closed";
    return (is_wrapped_ ? "the worker ended, and the command of --under " : "the worker ") +
           process_.ending();
  }

  bool is_wrapped_;
  WorkerState state_;
  ChildProcess process_;
  Channel channel_;
  // A sound worker is idle, and can end in good order.
  bool is_sound_ = true;
};

}  // namespace

std::unique_ptr<WorkerLink> start_worker_process(const Environment& environment,
                                                 const std::string& wrapper) {
  return std::make_unique<WorkerProcess>(environment, wrapper);
}

}  // namespace opgauge
