#pragma once

#include "backend/backend.h"
#include "check/stream_probe.h"
#include "model/check_options.h"
#include "model/result.h"
#include "ops/case.h"

namespace opgauge {

// Launches a case in each way that callers do. Every element of every launch is judged, or must
// have the bits of one that was. A small call like `neighbour`, a case of another kind that has
// passed, is under way at the same time. Throws OutOfMemory, Refusal or DeviceError.
CaseResult check_case(const Backend& backend, const StreamProbe& stream, const Case& test_case,
                      const CheckOptions& options, const std::optional<Case>& neighbour = {});

struct MisuseOutcome {
  CaseResult result;
  int status = 0;  // what the bad call returned
};

// Makes the bad call that the case names, and checks how it is refused.
MisuseOutcome check_invalid_call(const Backend& backend, const StreamProbe& stream,
                                 const Case& test_case, const CheckOptions& options);

}  // namespace opgauge
