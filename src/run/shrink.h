#pragma once

#include <functional>

#include "model/result.h"
#include "ops/case.h"

namespace opgauge {

// This searches for the smallest and plainest case that has the same kind of failure. It calls
// `check` a few hundred times at most.
Case shrink(Case test_case, CaseResult failure,
            const std::function<CaseResult(const Case&)>& check);

}  // namespace opgauge
