#pragma once

#include "backend/backend.h"
#include "check/check_options.h"
#include "check/outcome.h"
#include "check/stream_probe.h"
#include "ops/case.h"

namespace opgauge {

// Launches a case in each way that callers do. Every element of every launch is judged, or must
// have the bits of one that was. A small call like `neighbour`, a case of another kind that has
// passed, is under way at the same time. Throws OutOfMemory, Refusal or DeviceError.
Outcome check_case(const Backend& backend, const StreamProbe& stream, const Case& test,
                   const CheckOptions& options, const std::optional<Case>& neighbour = {});

struct MisuseOutcome {
  Outcome outcome;
  int status = 0;  // what the bad call returned
};

// Makes the bad call that the case names, and checks how it is refused.
MisuseOutcome check_misuse(const Backend& backend, const StreamProbe& stream, const Case& test,
                           const CheckOptions& options);

}  // namespace opgauge
