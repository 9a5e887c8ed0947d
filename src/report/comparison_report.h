#pragma once

#include <string>
#include <string_view>

#include "report/view.h"

namespace opgauge {

// CSV, JSON and HTML have every row at full precision. The terminal table and Markdown round their
// numbers, and leave out the unremarkable rows once there are many, unless the view names columns.
// The page draws the trends, or else the columns `ratio`, `ratio_low` and `ratio_high`.
std::string render_comparison(const ComparisonTable& table, const TableView& view);

// The verdict and the summary follow the rows in a terminal.
std::string comparison_verdict(const ComparisonTable& table);

// The first bytes of a file show whether render_comparison() made it as HTML, CSV or Markdown.
bool starts_like_a_comparison(std::string_view text);

}  // namespace opgauge
