#pragma once

#include <span>
#include <vector>

#include "analysis/backend_rows.h"
#include "analysis/comparer.h"

// `compare` and `run --baseline` both come here, so that they cannot disagree.
namespace opgauge {

// A backend of the new run has one base in each base run. The outcomes are compared with the last
// base, and the times with them all.
struct BackendAndBases {
  BackendRows now;
  std::vector<BackendRows> bases;
};

// A run that was held to this base has its own rules, its cases in turns, and may have set some of
// the base's cases aside.
bool was_held_to(const StoredRun& now, const StoredRun& base);

// The errors leave out the faults of the new run as a whole.
Comparison compare_stored(std::span<const BackendAndBases> backends, const GateRules& rules);

}  // namespace opgauge
