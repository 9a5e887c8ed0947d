#include "cpu/team.h"

#include <hwy/cache_control.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <span>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace aclnn::cpu {
namespace {

std::atomic<int> chosen_count = 0;

class alignas(128) Helper {
 public:
  explicit Helper(int member) : member_(member), thread_(&Helper::serve, this) {}

  void offer(const std::function<void(int)>& work) {
    work_ = &work;
    keep_off(sched_getcpu());
    enter(kOffered);
  }

  void withdraw_or_wait() {
    if (State offered = kOffered; !state_.compare_exchange_strong(offered, kIdle))
      wait_while(kWorking);
  }

 private:
  enum State : uint32_t { kIdle, kOffered, kWorking };

  [[noreturn]] void serve() {
    while (true) {
      wait_while(kIdle);
      if (State offered = kOffered; !state_.compare_exchange_strong(offered, kWorking)) continue;
      (*work_)(member_);
      enter(kIdle);
    }
  }

  // In a virtual machine, Linux often runs a helper on its caller's core though another is idle.
  void keep_off(int core) {
    if (std::exchange(avoided_core_, core) == core) return;
    cpu_set_t cores;
    // A forked child has no such thread.
    if (getpid() != process_ || sched_getaffinity(0, sizeof cores, &cores) != 0) return;
    CPU_CLR(core, &cores);
    pthread_setaffinity_np(thread_.native_handle(), sizeof cores, &cores);
  }

  void enter(State state) {
    state_ = state;
    if (sleepers_ > 0) syscall(SYS_futex, &state_, FUTEX_WAKE_PRIVATE, INT32_MAX);
  }

  // std::atomic::wait yields before it sleeps, which gives a busy neighbour a whole time slice.
  void wait_while(State state) {
    while (state_ == state) {
      // Waking takes longer than a short call does. So a thread spins first, and again if it was
      // woken too late.
      const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(400);
      while (std::chrono::steady_clock::now() < end) {
        if (state_ != state) return;
        hwy::Pause();
      }
      ++sleepers_;
      syscall(SYS_futex, &state_, FUTEX_WAIT_PRIVATE, state, nullptr);
      --sleepers_;
    }
  }

  std::atomic<State> state_ = kIdle;
  std::atomic<int> sleepers_ = 0;
  const std::function<void(int)>* work_ = nullptr;
  int member_;
  int avoided_core_ = -1;
  pid_t process_ = getpid();
  std::thread thread_;
};

struct Team {
  std::mutex in_use;
  std::vector<std::unique_ptr<Helper>> helpers;

  // Where the system grants no more threads, fewer will do.
  std::span<std::unique_ptr<Helper>> up_to(size_t count) {
    helpers.reserve(count);
    try {
      while (helpers.size() < count)
        helpers.push_back(std::make_unique<Helper>(static_cast<int>(helpers.size()) + 1));
    } catch (const std::system_error&) {
      count = helpers.size();
    }
    return std::span(helpers).first(count);
  }
};

}  // namespace

void choose_thread_count() {
  constexpr long kMostThreads = 1024;
  const char* setting = std::getenv("OMP_NUM_THREADS");
  long count = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
  if (count <= 0) {
    cpu_set_t cores;
    count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  }
  chosen_count = static_cast<int>(std::min(count, kMostThreads));
}

int thread_count() {
  if (chosen_count == 0) choose_thread_count();
  return chosen_count;
}

void run_on_team(int threads, const std::function<void(int)>& work) {
  // The team is never destroyed, since its threads last as long as the process.
  static Team& team = *new Team;
  // While one caller has the team, any other works alone.
  const std::unique_lock lock(team.in_use, std::try_to_lock);
  if (!lock) return work(0);
  const auto helpers = team.up_to(threads - 1);
  for (const auto& helper : helpers) helper->offer(work);
  work(0);
  for (const auto& helper : helpers) helper->withdraw_or_wait();
}

}  // namespace aclnn::cpu
