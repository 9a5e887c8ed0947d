#pragma once

#include <optional>

#include "timing/latency.h"
#include "timing/sampler.h"

namespace opgauge {

// Keeps a case ready on the device, and times one round of it whenever asked.
// Throws OutOfMemory, Refusal or DeviceError.
class CaseTimer {
 public:
  CaseTimer(const Backend& backend, CacheFlusher& flusher, Case test, uint64_t seed,
            CacheMode cache);

  // The roof is timed in every round, so that it drifts with the kernel.
  Round run_round(double seconds);

 private:
  Case case_;
  bool asynchronous_;
  size_t batch_size_;
  OperatorWorkload workload_;
  Sampler sampler_;
  std::optional<CopyWorkload> copy_;
  std::optional<Sampler> roof_sampler_;
};

}  // namespace opgauge
