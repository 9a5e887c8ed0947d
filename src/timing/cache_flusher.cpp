#include "timing/cache_flusher.h"

#include <unistd.h>

#include <algorithm>

#include "base/parallel.h"
#include "base/processor.h"
#include "base/stopwatch.h"

namespace opgauge {
namespace {

// An accelerator that does not state its cache gets that of an Atlas A2, the largest that we know.
constexpr size_t kAcceleratorCacheBytes = 192 << 20;
constexpr size_t kLeastHostCacheBytes = 16 << 20;
// Some libraries write a larger copy past the cache. They would then find it clean, where others
// must first write it back.
constexpr size_t kHostPieceBytes = 8 << 20;

size_t host_cache_bytes() {
  const int64_t cores = sysconf(_SC_NPROCESSORS_ONLN);
  size_t bytes = 0;
  for (const ProcessorCache& cache : processor_caches())
    bytes += cache.bytes * std::max<int64_t>(cores / cache.sharing_cores, 1);
  return std::max(bytes, kLeastHostCacheBytes);
}

}  // namespace

CacheFlusher::CacheFlusher(const Device& device) : cores_(double(available_cores())) {
  const std::optional<size_t> stated = device.attribute(Device::Attribute::kL2CacheBytes);
  if (!stated) pieces_ = (2 * host_cache_bytes() - 1) / kHostPieceBytes + 1;
  copy_.emplace(device, stated ? 2 * *stated : kHostPieceBytes, pieces_);
  probe(device);
  if (stated || !asynchronous_) return;
  pieces_ = 1;
  copy_.emplace(device, 2 * kAcceleratorCacheBytes, 1);
  probe(device);
}

void CacheFlusher::probe(const Device& device) {
  constexpr int kProbes = 3;
  const Event behind_the_copy(device);
  for (int i = 0; i < kProbes; ++i) {
    device.synchronize();
    const Stopwatch watch;
    enqueue();
    behind_the_copy.record();
    asynchronous_ |= behind_the_copy.is_pending();
    device.synchronize();
    copy_gbps_ =
        std::max(copy_gbps_, double(pieces_) * copy_->traffic_bytes() / watch.seconds() / 1e9);
  }
}

double CacheFlusher::most_gbps(CacheMode cache) const {
  // An honest kernel gains most on a copy when it need not read its input: fp64 against a NaN
  // writes 1 byte of the 9 that count, and a fill can be twice as fast as a copy.
  constexpr double kTimesTheCopy = 25;
  // A host's copy may be a poor one, on one thread of many. No core draws this much from memory,
  // and no memory feeds more than a few cores at that rate.
  constexpr double kGbpsOfACore = 200;
  constexpr double kMostCoresFed = 16;
  constexpr double kGainOfACache = 5;
  const bool is_warm = cache == CacheMode::kWarm;
  const double cores = is_warm ? cores_ : std::min(cores_, kMostCoresFed);
  return std::max(kTimesTheCopy * copy_gbps_, asynchronous_ ? 0 : kGbpsOfACore * cores) *
         (is_warm ? kGainOfACache : 1);
}

}  // namespace opgauge
