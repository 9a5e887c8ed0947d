#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string_view>

#include "ops/case.h"

#include "sweep/sweep.h"

namespace opgauge {

// The most combinations that one run may expand to.
inline constexpr int64_t kMaxCombinations = 10'000'000;

// A key may concern only some of its sweep's operators, but one that concerns none is a mistake.
// When --op has replaced the operators of a file, `only_flags` excuses the keys of that file.
void reject_idle_keys(const std::vector<Sweep>& sweeps, bool only_flags);

struct Expansion {
  int64_t combinations = 0;
  int64_t cases = 0;
  std::map<std::string, int64_t> left_out;  // by why the operator does not support them
};

// Visits each supported combination. It is an error if there are more than `most`.
Expansion expand(const Sweep& sweep, const std::function<void(Case)>& visit,
                 int64_t most = kMaxCombinations);

// A case id is a complete description: the sweep that yields just that case.
Sweep sweep_from_id(std::string_view id, const Place& place);
Case case_from_id(std::string_view id);

}  // namespace opgauge
