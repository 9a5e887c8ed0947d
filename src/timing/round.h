#pragma once

#include "backend/backend.h"
#include "model/cache_mode.h"
#include "model/latency.h"
#include "ops/case.h"
#include "timing/cache_flusher.h"

namespace opgauge {

struct RoundOptions {
  uint64_t seed;
  CacheMode cache;
  double seconds;
  bool with_roof;
  std::optional<CheckedBits> bits;
};

// Sets the case up in new memory, times it, and then perhaps its roof. A case keeps its luck with
// memory placement for as long as it stays set up, so only a new set-up is a true repetition.
// Throws OutOfMemory, Refusal, DeviceError or TimingFault.
Round time_round(const Backend& backend, CacheFlusher& flusher, const Case& test_case,
                 const RoundOptions& options);

}  // namespace opgauge
