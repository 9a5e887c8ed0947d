#pragma once

#include <string>

#include "model/comparison_table.h"

namespace opgauge {

// One self-contained HTML file. The columns `ratio`, `ratio_low` and `ratio_high` are drawn.
std::string sheet_page(const ComparisonTable& table);

}  // namespace opgauge
