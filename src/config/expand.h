#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string_view>

#include "ops/case.h"

#include "config/sweep.h"

namespace opgauge {

// The most combinations that one run may expand to.
inline constexpr int64_t kMaxCombinations = 10'000'000;

struct Expansion {
  int64_t cases = 0;
  std::map<std::string, int64_t> left_out;  // by why the operator does not support them
};

// Visits each supported combination. take_census() has seen to it that they are not too many.
Expansion expand(const Sweep& sweep, const std::function<void(Case)>& visit);

// The id of the same case, where it runs for the second time or later.
std::string id_of_copy(const std::string& id, int64_t copy);

// A case id is a complete description: the sweep that yields just that case.
Sweep sweep_from_id(std::string_view id, const Place& place);
Case case_from_id(std::string_view id);

}  // namespace opgauge
