#pragma once

#include <vector>

#include "config/sweep.h"

namespace opgauge {

// This gives the sweeps of the battery's parts that `request` names under `battery`, derived from
// the operator's definition. The other keys of `request` override theirs.
std::vector<Sweep> battery_of(const Op& op, const Sweep& request, const Keys& keys);

}  // namespace opgauge
