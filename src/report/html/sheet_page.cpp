#include "report/html/sheet_page.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "report/html/page.h"

namespace opgauge {

std::string sheet_page(const Sheet& sheet) {
  constexpr std::array kToneNames = {"bad", "doubtful", "good", "plain"};
  std::vector<Sheet::Column> columns = sheet.columns;
  columns.push_back({"_tone", false});
  std::string html = page_opening(sheet.title, columns);
  PageRows rows;
  for (const Sheet::Line& line : sheet.lines) {
    std::vector<std::string> cells = line.cells;
    std::ranges::transform(cells, cells.begin(), printable);
    cells.resize(sheet.columns.size());
    cells.emplace_back(kToneNames.at(static_cast<size_t>(line.tone)));
    html += rows.encode(std::move(cells));
  }
  html += page_closing({sheet.title, sheet.passed, {}, sheet.summary, sheet.warnings, sheet.facts},
                       page_scripts({"sheet.js"}));
  return html;
}

}  // namespace opgauge
