#pragma once

#include <string>
#include <vector>

#include "analysis/run_side.h"

namespace opgauge {

// One device of a fleet: one backend of one run.
struct Member {
  std::string name;  // HOST:DEVICE, and whatever else it takes to tell it from the rest
  RunSide side;
};

// A run with no rows has none. Throws InputError unless two or more were to run the same sweep.
std::vector<Member> members_of(const std::vector<StoredRun>& runs);

// Where they ran other libraries or settings, or are one card.
std::vector<std::string> warnings_about(const std::vector<Member>& members);

}  // namespace opgauge
