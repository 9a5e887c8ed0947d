#pragma once

#include "backend/backend.h"
#include "check/outcome.h"
#include "check/tolerance.h"
#include "ops/case.h"

namespace opgauge {

// Runs a case twice, judges every element, and checks the guards.
// Throws OutOfMemory, Refusal or DeviceError.
Outcome check_case(const Backend& backend, const Case& test, uint64_t seed, Tolerance tolerance);

}  // namespace opgauge
