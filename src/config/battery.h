#pragma once

#include <vector>

#include "config/sweep.h"

namespace opgauge {

// This gives the sweeps of the battery's parts that `request` names under `battery`, derived from
// the operator's definition. The other keys of `request` override theirs.
std::vector<Sweep> battery_of(const Op& op, const Sweep& request, const Keys& keys);

// This gives a warning if the definition takes few of the battery's shapes.
OptionalError battery_warning(const Op& op, const Keys& keys);

}  // namespace opgauge
