#pragma once

#include "analysis/series.h"
#include "model/comparison_table.h"

namespace opgauge {

// The table has a row for each change, and one for each case that never changed. A change in time
// of at most `threshold` counts as none.
ComparisonTable find_changes(const History& history, double threshold);

}  // namespace opgauge
