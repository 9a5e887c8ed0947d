#include "report/html/sheet_page.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "report/html/page.h"

namespace opgauge {

std::string sheet_page(const ComparisonTable& table) {
  constexpr std::array kToneNames = {"bad", "doubtful", "good", "plain"};
  std::vector<ComparisonTable::Column> columns = table.columns;
  columns.push_back({"_tone", false});
  std::string html = page_opening(table.title, columns);
  PageRows rows;
  for (const ComparisonTable::Row& line : table.rows) {
    std::vector<std::string> cells = line.cells;
    std::ranges::transform(cells, cells.begin(), printable);
    cells.resize(table.columns.size());
    cells.emplace_back(kToneNames.at(static_cast<size_t>(line.tone)));
    html += rows.encode(std::move(cells));
  }
  html += page_closing({table.title, table.passed, {}, table.summary, table.warnings, table.facts},
                       page_scripts({"sheet.js"}));
  return html;
}

}  // namespace opgauge
