#pragma once

#include <functional>
#include <optional>

#include "model/result.h"
#include "ops/case.h"

namespace opgauge {

// The smallest and plainest case found that fails in the way `failure` did: with its verdict, and
// the same kind of reason. `check` is called a few hundred times at most.
Case shrink(Case test_case, CaseResult failure,
            const std::function<CaseResult(const Case&)>& check);

}  // namespace opgauge
