#pragma once

#include <cstddef>
#include <functional>

#include "config/sweep.h"

namespace opgauge {

// Stands in for the visit of a sweep that is one combination, with the operator and keys of an
// earlier one: most rows of a long CSV file. It may be null, and then every sweep is visited.
using PlainSweepCounter = std::function<void(const Place&)>;

using SweepSource =
    std::function<void(const std::function<void(const Sweep&)>&, const PlainSweepCounter&)>;

// Looks over all the sweeps before any is expanded, so that a refusal is quick. Throws InputError
// if they pass kMaxCombinations, or if a key concerns none of its sweeps' operators. When --op has
// replaced the operators of a file, `excuses_files` lets the keys of that file be idle.
// Gives the number of combinations.
size_t take_census(const SweepSource& for_each_sweep, bool excuses_files);

}  // namespace opgauge
