#include "run/worker_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <utility>

#include "base/channel.h"
#include "base/errors.h"
#include "base/interrupt.h"
#include "base/own_work.h"
#include "base/stopwatch.h"

namespace opgauge {
namespace {

// Each entry reads NAME=VALUE.
std::vector<std::string> ours_with(const Environment& added) {
  std::vector<std::string> entries;
  for (char** ours = environ; *ours != nullptr; ++ours) {
    const std::string entry = *ours;
    if (!added.contains(entry.substr(0, entry.find('=')))) entries.push_back(entry);
  }
  for (const auto& [name, value] : added) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

// Another thread may have held a lock at the fork, so the child makes only system calls.
[[noreturn]] void become_worker(pid_t parent, int socket, int counter, char* const* environment) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  // In a group of its own, the worker gets no Ctrl-C, and we can kill whatever it starts.
  setpgid(0, 0);
  std::signal(SIGTTOU, SIG_IGN);
  const int channel = fcntl(socket, F_DUPFD_CLOEXEC, kWorkerCounter + 1);
  counter = fcntl(counter, F_DUPFD_CLOEXEC, kWorkerCounter + 1);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  dup2(channel, kWorkerChannel);
  dup2(counter, kWorkerCounter);
  // If memory runs out, the worker should go and not the supervisor.
  const FileDescriptor score(open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC));
  [[maybe_unused]] const ssize_t ignored = write(score.get(), "500", 3);
  execle("/proc/self/exe", "opgauge", "worker", nullptr, environment);
  _exit(127);
}

class WorkerProcess final : public WorkerLink {
 public:
  explicit WorkerProcess(const Environment& environment) {
    const auto fail = [] {
      throw UnusableError(std::string("cannot start a worker: ") + std::strerror(errno));
    };
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail();
    channel_.emplace(FileDescriptor(ends[0]));
    const FileDescriptor workers_end(ends[1]);
    std::vector<std::string> entries = ours_with(environment);
    std::vector<char*> pointers(entries.size() + 1);
    std::ranges::transform(entries, pointers.begin(),
                           [](std::string& text) { return text.data(); });
    const pid_t parent = getpid();
    pid_ = fork();
    if (pid_ < 0) fail();
    if (pid_ == 0) become_worker(parent, workers_end.get(), counter_.descriptor(), pointers.data());
  }

  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;

  // A process that is stuck in a driver survives SIGKILL, so no wait is without a limit.
  ~WorkerProcess() override {
    constexpr double kSecondsToDie = 1;
    kill(-pid_, SIGKILL);
    if (!status_) kill(pid_, SIGKILL);
    ends_within(kSecondsToDie);
  }

  OptionalError shut_down() override {
    constexpr double kSecondsToShutDown = 15;
    if (!std::exchange(is_sound_, false)) return std::nullopt;
    channel_->close();
    if (!ends_within(kSecondsToShutDown)) {
      return fmt::format("the worker had not ended after {:g} s", kSecondsToShutDown);
    }
    return status_ == 0 ? std::nullopt : std::optional(cause_of_death());
  }

  Reply ask(const Request& request, double timeout_seconds) override {
    throw_if_interrupted();
    is_sound_ = false;
    const bool is_sent = channel_->send(to_bytes(request));
    Stopwatch since_last_look;
    double waited = 0;
    bool timed_out = false;
    const auto keep_waiting = [&] {
      throw_if_interrupted();
      // The time since the last look is the golden model's if that is at work now.
      const double seconds = std::exchange(since_last_look, {}).seconds();
      waited += counter_.is_busy() ? 0 : seconds;
      timed_out = waited > timeout_seconds;
      return !timed_out && !has_ended();
    };
    const auto lost = [](FailureKind kind, std::string detail) {
      return Reply{.result = failed_with({kind, std::move(detail)}), .is_last = true};
    };
    std::optional<std::string> message;
    try {
      if (is_sent) message = channel_->receive(keep_waiting);
    } catch (const DamagedMessage&) {
      return lost(FailureKind::kWorkerLost, "the worker's answer was damaged");
    }
    if (timed_out)
      return lost(FailureKind::kNoAnswer, fmt::format("no answer in {:g} s", timeout_seconds));
    if (!message) return lost(FailureKind::kWorkerLost, cause_of_death());
    Reply reply = parse_reply(*message);
    is_sound_ = !reply.is_last;
    return reply;
  }

 private:
  bool has_ended() {
    int status = 0;
    if (!status_ && waitpid(pid_, &status, WNOHANG) != 0) status_ = status;
    return status_.has_value();
  }

  bool ends_within(double seconds) {
    const Stopwatch watch;
    while (!has_ended() && watch.seconds() < seconds) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    return has_ended();
  }

  std::string cause_of_death() {
    constexpr double kSecondsToDumpCore = 5;
    if (!ends_within(kSecondsToDumpCore)) return "the worker's channel was closed";
    if (WIFEXITED(*status_)) return fmt::format("the worker exited with {}", WEXITSTATUS(*status_));
    const int signal = WTERMSIG(*status_);
    return fmt::format("the worker died of signal {} ({}){}", signal, strsignal(signal),
                       signal == SIGKILL ? "; memory may have run out" : "");
  }

  WorkCounter counter_;
  pid_t pid_ = -1;
  std::optional<Channel> channel_;
  std::optional<int> status_;
  // A sound worker is idle, and can end in good order.
  bool is_sound_ = true;
};

}  // namespace

std::unique_ptr<WorkerLink> start_worker_process(const Environment& environment) {
  return std::make_unique<WorkerProcess>(environment);
}

}  // namespace opgauge
