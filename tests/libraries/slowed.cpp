// The CPU library, made slower: phase 2 spins on for SLOWED_PERCENT of the time that it took.
// SLOWED_ONLY, if set, names the one entry point that does.
#include <acl/acl.h>
#include <dlfcn.h>

#include <chrono>
#include <cstdlib>
#include <string_view>

#include "libraries/entry_points.h"

namespace {

using Launch = aclnnStatus (*)(void*, uint64_t, aclOpExecutor*, aclrtStream);

class SlowedLaunch {
 public:
  explicit SlowedLaunch(const char* symbol)
      : launch_(reinterpret_cast<Launch>(dlsym(RTLD_NEXT, symbol))) {
    const char* percent = std::getenv("SLOWED_PERCENT");
    const char* only = std::getenv("SLOWED_ONLY");
    if (percent != nullptr && (only == nullptr || only == std::string_view(symbol))) {
      factor_ += std::strtod(percent, nullptr) / 100;
    }
  }

  aclnnStatus operator()(void* workspace, uint64_t size, aclOpExecutor* executor,
                         aclrtStream stream) const {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    const aclnnStatus status = launch_(workspace, size, executor, stream);
    const auto end = start + (Clock::now() - start) * factor_;
    while (Clock::now() < end) {
    }
    return status;
  }

 private:
  Launch launch_;
  double factor_ = 1;
};

}  // namespace

#define SLOW_DOWN(name, parameters, arguments)                                       \
  aclnnStatus name(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, \
                   aclrtStream stream) {                                             \
    static const SlowedLaunch launch(#name);                                         \
    return launch(workspace, workspaceSize, executor, stream);                       \
  }
ALL_ENTRY_POINTS(SLOW_DOWN)
