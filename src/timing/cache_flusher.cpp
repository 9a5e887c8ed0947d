#include "timing/cache_flusher.h"

#include <benchmark/benchmark.h>

#include <algorithm>

namespace opgauge {
namespace {

// The interface cannot tell an accelerator's cache size. This is that of an Atlas A2, the largest
// that we know of.
constexpr size_t kAcceleratorCacheBytes = 192 << 20;
constexpr size_t kLeastHostCacheBytes = 16 << 20;

size_t host_cache_bytes() {
  const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
  size_t bytes = 0;
  for (const benchmark::CPUInfo::CacheInfo& cache : cpu.caches) {
    const int instances = std::max(cpu.num_cpus / std::max(cache.num_sharing, 1), 1);
    bytes += static_cast<size_t>(cache.size) * instances;
  }
  return std::max(bytes, kLeastHostCacheBytes);
}

}  // namespace

CacheFlusher::CacheFlusher(const Device& device) {
  constexpr int kProbes = 3;
  copy_.emplace(device, 2 * host_cache_bytes(), 1);
  const Event behind_the_copy(device);
  for (int probe = 0; probe < kProbes && !asynchronous_; ++probe) {
    enqueue();
    behind_the_copy.record();
    asynchronous_ = behind_the_copy.is_pending();
    device.synchronize();
  }
  if (asynchronous_) copy_.emplace(device, 2 * kAcceleratorCacheBytes, 1);
}

}  // namespace opgauge
