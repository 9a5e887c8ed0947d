#pragma once

#include <string>
#include <vector>

#include "analysis/speed.h"
#include "formats/encoding.h"
#include "model/comparison_table.h"

namespace opgauge {

// Cards of one model differ by more than two builds on one card do.
inline constexpr double kFleetThreshold = 0.1;

// `opgauge fleet`: one line for each device and case. Throws InputError.
ComparisonTable compare_fleet(const std::vector<std::string>& paths, const Encoding& encoding,
                              const GateRules& rules);

}  // namespace opgauge
