#include "base/parallel.h"

#include <sched.h>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace opgauge {
namespace {

// An item takes less time than waking a thread does, so a thread spins before it sleeps. It never
// yields, which would give a busy neighbour a whole time slice.
class Signal {
 public:
  void wait_until(const auto& is_met) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
    while (std::chrono::steady_clock::now() < end) {
      if (is_met()) return;
    }
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, is_met);
    --sleepers_;
  }

  void notify() {
    if (sleepers_ == 0) return;
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<int> sleepers_ = 0;
};

// A stage that runs a pipeline of its own gets no help, since the other threads are taken.
thread_local bool is_in_a_stage = false;

// The helpers share this with the caller, so the caller need not wait for one that starts late.
class PipelineRun {
 public:
  PipelineRun(const Pipeline& stages, size_t count) : stages_(stages), count_(count) {}

  void help() {
    while (claimed_ < count_) {
      if (!try_work()) signal_.wait_until([&] { return claimed_ < ready_ || claimed_ == count_; });
    }
  }

  void lead() {
    while (finished_ < count_) {
      Slot& oldest = slot_of(finished_);
      if (oldest.has_worked.exchange(false)) {
        const size_t item = finished_++;
        if (oldest.error) std::rethrow_exception(oldest.error);
        call(stages_.after, item);
      } else if (ready_ < std::min(count_, finished_ + slots_.size())) {
        call(stages_.before, ready_);
        ++ready_;
        signal_.notify();
      } else if (!try_work()) {
        wait_for(oldest);
      }
    }
  }

  // After this, no helper touches the stages.
  void stop() {
    const size_t claimed = claimed_.exchange(count_);
    signal_.notify();
    for (; finished_ < claimed; ++finished_) wait_for(slot_of(finished_));
  }

 private:
  struct alignas(64) Slot {
    std::atomic<bool> has_worked = false;
    std::exception_ptr error;
  };

  Slot& slot_of(size_t item) { return slots_[item % slots_.size()]; }

  void call(const Pipeline::Stage& stage, size_t item) const {
    if (stage) stage(item, item % slots_.size());
  }

  void wait_for(const Slot& slot) {
    signal_.wait_until([&] { return slot.has_worked.load(); });
  }

  bool try_work() {
    size_t item = claimed_;
    do {
      if (item >= ready_) return false;
    } while (!claimed_.compare_exchange_weak(item, item + 1));
    const bool was_in_a_stage = std::exchange(is_in_a_stage, true);
    try {
      std::fesetenv(FE_DFL_ENV);
      call(stages_.work, item);
    } catch (...) {
      slot_of(item).error = std::current_exception();
    }
    is_in_a_stage = was_in_a_stage;
    slot_of(item).has_worked = true;
    signal_.notify();
    return true;
  }

  const Pipeline& stages_;
  size_t count_;
  std::vector<Slot> slots_ = std::vector<Slot>(Pipeline::slot_count());
  Signal signal_;
  std::atomic<size_t> ready_ = 0;
  std::atomic<size_t> claimed_ = 0;
  size_t finished_ = 0;
};

// The threads last as long as the process. Under an emulator each new thread loses memory, and the
// backend would be blamed for that leak. The pool is never joined, since a backend may call exit()
// while a job runs.
boost::asio::thread_pool& helper_pool() {
  static auto* const pool = new boost::asio::thread_pool(Pipeline::thread_count() - 1);
  return *pool;
}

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

void Pipeline::run(size_t count) const {
  std::fesetenv(FE_DFL_ENV);
  const auto shared = std::make_shared<PipelineRun>(*this, count);
  for (size_t threads = 1; !is_in_a_stage && threads < std::min(thread_count(), count / 2);
       ++threads)
    boost::asio::post(helper_pool(), [shared] { shared->help(); });
  try {
    shared->lead();
  } catch (...) {
    shared->stop();
    throw;
  }
}

}  // namespace opgauge
