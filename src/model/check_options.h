#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/tolerance.h"

namespace opgauge {

struct CheckOptions {
  uint64_t seed = 1;
  std::vector<Tolerance> tolerances{Tolerance{}};  // the first decides; the rest are only reported
  std::string dump_folder{};                       // for a case that fails; none if empty
  bool dump_a_pass = false;
  bool judges_values = true;  // if not, only as much is checked as timing relies on
};

}  // namespace opgauge
