// Preloaded, this makes a process see as many cores as $CORES says.
#include <sched.h>

#include <cstdlib>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
int sched_getaffinity(pid_t /*process*/, size_t size, cpu_set_t* cores) noexcept {
  const char* setting = std::getenv("CORES");
  const long count = setting != nullptr ? std::strtol(setting, nullptr, 10) : 1;
  CPU_ZERO_S(size, cores);
  for (long core = 0; core < count; ++core) CPU_SET_S(core, size, cores);
  return 0;
}
