#pragma once

#include "backend/backend.h"
#include "model/latency.h"
#include "model/settings.h"
#include "ops/case.h"
#include "timing/cache_flusher.h"
#include "timing/workload.h"

namespace opgauge {

// Sets the case up in new memory, times it, and then perhaps its roof. A case keeps its luck with
// memory placement for as long as it stays set up, so only a new set-up is a true repetition. This
// throws OutOfMemory, Refusal, DeviceError or TimingFault.
Round time_round(const Backend& backend, CacheFlusher& flusher, const Case& test_case,
                 const RoundOptions& options, const ValueJudge& judge = nullptr);

}  // namespace opgauge
