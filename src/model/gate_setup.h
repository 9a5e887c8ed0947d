#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace opgauge {

struct GateRules {
  // A smaller change in time counts as no change.
  double threshold = 0.05;
  // The gate fails if a larger share of the timed cases is inconclusive.
  double max_inconclusive = 0.5;
  // This is the chance of wrongly calling any case slower. It is a sixth of the usual 5%, since a
  // run of two builds looks at its figures up to six times for a slowdown.
  double significance = 0.008;
  // Sound rounds of two runs may settle nothing, since runs differ. On a shared machine that is so
  // for most cases, so they count towards `max_inconclusive` only if the user has stated it.
  bool counts_every_inconclusive = false;
};

// A run has a gate only if some pair of its backends is compared.
struct GateSetup {
  // Both numbers are indexes into the run's backends.
  struct Pair {
    size_t base;
    size_t now;
  };
  std::vector<Pair> pairs;
  GateRules rules;

  // The failures of a build that is only a base do not fail the run.
  bool is_only_a_base(size_t backend) const {
    return std::ranges::count(pairs, backend, &Pair::base) > 0 &&
           std::ranges::count(pairs, backend, &Pair::now) == 0;
  }
};

}  // namespace opgauge
