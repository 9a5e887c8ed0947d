#pragma once

#include "formats/json.h"
#include "ops/case.h"

namespace opgauge {

// This describes a call of the function, in the form that scripts/opgauge_call.py reads. It writes
// the inputs of the case's variation into the folder of the case's Python results.
Json describe_call(const PythonFunction& function, const Case& test_case, uint64_t seed);

}  // namespace opgauge
