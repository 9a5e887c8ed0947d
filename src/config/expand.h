#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "config/sweep.h"
#include "ops/case.h"

namespace opgauge {

struct Expansion {
  int64_t cases = 0;
  // The operator does not support some combinations. They are counted here by the reason.
  std::map<std::string, int64_t> left_out;
};

// This counts the combinations without making them, so that too large a sweep is refused at once.
double count_combinations(const Sweep& sweep, const std::vector<const Op*>& ops);

// This visits the case of each combination that the operator supports.
Expansion expand(const Sweep& sweep, const std::vector<const Op*>& ops,
                 const std::function<void(Case)>& visit);

// A run holds each id once, so a case that runs again gets the id of a numbered copy.
std::string id_of_copy(const std::string& id, int64_t copy);
std::string id_of_original(const std::string& id);

// This gives the sweep that yields just the case with this id.
Sweep sweep_from_id(std::string_view id, const Keys& keys, const Place& place);

}  // namespace opgauge
