#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/record.h"

namespace opgauge {

// What compare and fleet read off a row.

// The median of each round, or the one median that a row without them has. Empty if not timed.
std::vector<double> rounds_of(const Record& record);

inline bool has_run(const Record& record) { return record.verdict() != Verdict::kSkipped; }

// How the error has grown, if it clearly has and the inputs were the same.
std::optional<std::string> worse_error(const Record& base, const Record& now);

}  // namespace opgauge
