#pragma once

#include <functional>
#include <optional>

#include "check/outcome.h"
#include "ops/case.h"

namespace opgauge {

// The smallest and plainest case found that fails in the way `failure` did: with its verdict, and
// the same kind of reason. `check` is called a few hundred times at most.
Case shrink(Case test, Outcome failure, const std::function<Outcome(const Case&)>& check);

}  // namespace opgauge
