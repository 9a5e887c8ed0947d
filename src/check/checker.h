#pragma once

#include "backend/backend.h"
#include "check/check_options.h"
#include "check/outcome.h"
#include "ops/case.h"

namespace opgauge {

// Runs a case twice, and a small one a third time. Judges every element, and checks the guards.
// Throws OutOfMemory, Refusal or DeviceError.
Outcome check_case(const Backend& backend, const Case& test, const CheckOptions& options);

// Makes the bad call that the case names, and checks how it is refused.
Outcome check_misuse(const Backend& backend, const Case& test);

}  // namespace opgauge
