#include "base/child_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "base/errors.h"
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

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

// Another thread may have held a lock at the fork, so the child makes only system calls.
void set_up_child(const ChildCommand& command, pid_t parent, int socket) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  socket = fcntl(socket, F_DUPFD_CLOEXEC, kChildSharedFile + 1);
  const int shared_file = fcntl(command.shared_file, F_DUPFD_CLOEXEC, kChildSharedFile + 1);
  if (!command.shares_the_terminal) {
    // In a group of its own, the child gets no Ctrl-C, and we can kill whatever it starts.
    setpgid(0, 0);
    std::signal(SIGTTOU, SIG_IGN);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  }
  dup2(STDERR_FILENO, STDOUT_FILENO);
  dup2(socket, kChildSocket);
  dup2(shared_file, kChildSharedFile);
  // If memory runs out, the child should go and not the supervisor.
  const FileDescriptor score(open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC));
  [[maybe_unused]] const ssize_t ignored = write(score.get(), "500", 3);
}

}  // namespace

ChildProcess::ChildProcess(ChildCommand command) {
  const auto fail = [] {
    throw UnusableError(std::string("cannot start a process: ") + std::strerror(errno));
  };
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail();
  socket_ = FileDescriptor(ends[0]);
  const FileDescriptor childs_end(ends[1]);
  std::vector<std::string> entries = ours_with(command.environment);
  const std::vector<char*> environment = pointers_to(entries);
  const std::vector<char*> words = pointers_to(command.words);
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) fail();
  if (pid_ > 0) return;
  set_up_child(command, parent, childs_end.get());
  execvpe(command.program.c_str(), words.data(), environment.data());
  _exit(127);
}

// A process that is stuck in a driver survives SIGKILL, so no wait is without a limit.
ChildProcess::~ChildProcess() {
  constexpr double kSecondsToDie = 1;
  kill(-pid_, SIGKILL);
  send_signal(SIGKILL);
  ends_within(kSecondsToDie);
}

void ChildProcess::send_signal(int signal) const {
  if (!status_) kill(pid_, signal);
}

bool ChildProcess::has_ended() {
  int status = 0;
  if (!status_ && waitpid(pid_, &status, WNOHANG) != 0) status_ = status;
  return status_.has_value();
}

bool ChildProcess::ends_within(double seconds) {
  const Stopwatch watch;
  while (!has_ended() && watch.seconds() < seconds)
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  return has_ended();
}

std::string ChildProcess::ending() const {
  const int status = status_.value();
  if (WIFEXITED(status)) return fmt::format("exited with {}", WEXITSTATUS(status));
  const int signal = WTERMSIG(status);
  return fmt::format("died of signal {} ({}){}", signal, strsignal(signal),
                     signal == SIGKILL ? "; memory may have run out" : "");
}

}  // namespace opgauge
