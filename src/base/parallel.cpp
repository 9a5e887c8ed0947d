#include "base/parallel.h"

#include <sched.h>
#include <boost/asio/packaged_task.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <exception>
#include <future>
#include <thread>
#include <utility>
#include <vector>

namespace opgauge {
namespace {

// The threads last as long as the process. Under an emulator each new thread loses memory, and the
// backend would be blamed for that leak.
struct Helpers {
  ~Helpers() {
    must_stop = true;
    for (const std::future<void>& job : jobs) job.wait();
  }

  void start(const std::function<void()>& job) {
    // The pool is never joined, since a backend may call exit() while a job runs.
    static auto* const pool = new boost::asio::thread_pool(Pipeline::thread_count() - 1);
    jobs.push_back(boost::asio::post(*pool, std::packaged_task<void()>(job)));
  }

  std::atomic<bool> must_stop = false;
  std::vector<std::future<void>> jobs;
};

}  // namespace

size_t available_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return CPU_COUNT(&cores);
}

size_t Pipeline::thread_count() {
  // One thread cannot supply more threads than this with work.
  constexpr size_t kMostThreads = 32;
  static const size_t count = std::min(available_cores(), kMostThreads);
  return count;
}

// An item takes less time than waking a thread does, so an idle thread only yields.
void Pipeline::run(size_t count) const {
  std::fesetenv(FE_DFL_ENV);
  // A stage that runs a pipeline of its own gets no help, since the other threads are taken.
  static thread_local bool is_in_a_stage = false;
  const bool is_nested = is_in_a_stage;
  struct Slot {
    std::atomic<bool> has_worked = false;
    std::exception_ptr error;
  };
  std::vector<Slot> slots(slot_count());
  std::atomic<size_t> ready = 0;
  std::atomic<size_t> claimed = 0;
  const auto call = [&](const Stage& stage, size_t item) {
    if (stage) stage(item, item % slots.size());
  };
  const auto work_or_yield = [&] {
    size_t item = claimed;
    if (item >= ready || !claimed.compare_exchange_strong(item, item + 1)) {
      return std::this_thread::yield();
    }
    Slot& slot = slots[item % slots.size()];
    const bool was_in_a_stage = std::exchange(is_in_a_stage, true);
    try {
      std::fesetenv(FE_DFL_ENV);
      call(work, item);
    } catch (...) {
      slot.error = std::current_exception();
    }
    is_in_a_stage = was_in_a_stage;
    slot.has_worked = true;
  };

  Helpers helpers;
  while (!is_nested && helpers.jobs.size() + 1 < std::min(thread_count(), count / 2)) {
    helpers.start([&] {
      while (claimed < count && !helpers.must_stop) work_or_yield();
    });
  }
  for (size_t finished = 0; finished < count;) {
    if (Slot& oldest = slots[finished % slots.size()]; oldest.has_worked.exchange(false)) {
      if (oldest.error) std::rethrow_exception(oldest.error);
      call(after, finished++);
    } else if (ready < std::min(count, finished + slots.size())) {
      call(before, ready);
      ++ready;
    } else {
      work_or_yield();
    }
  }
}

}  // namespace opgauge
