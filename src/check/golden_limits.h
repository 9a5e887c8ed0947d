#pragma once

#include "ops/case.h"

namespace opgauge {

// This throws OutOfMemory if judging the case could take more of the host's memory than the limit
// of docs/sums.md, or more than is free.
void require_golden_memory(const Case& test_case);

// A formula can reduce far more terms than the tensors hold. This says why that would take too
// long.
OptionalError excess_of_work(const Case& test_case);

}  // namespace opgauge
