#pragma once

#include <string>

#include "report/sheet.h"

namespace opgauge {

// One self-contained HTML file. The columns `ratio`, `ratio_low` and `ratio_high` are drawn.
std::string sheet_page(const Sheet& sheet);

}  // namespace opgauge
