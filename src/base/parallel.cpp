#include "base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <future>
#include <vector>

namespace opgauge {

size_t available_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return CPU_COUNT(&cores);
}

void parallel_for(size_t count, const std::function<void(size_t)>& task) {
  constexpr size_t kLeastTasksPerThread = 4;
  static const size_t cores = available_cores();
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    std::fesetenv(FE_DFL_ENV);
    for (size_t i = next++; i < count; i = next++) task(i);
  };
  std::vector<std::future<void>> helpers;
  for (size_t i = 1; i < std::min(cores, count / kLeastTasksPerThread); ++i) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  work();
  for (auto& helper : helpers) helper.get();
}

}  // namespace opgauge
