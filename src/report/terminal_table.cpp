#include "report/terminal_table.h"

#include <algorithm>

#include "base/text.h"
#include "report/table_writers.h"

namespace opgauge {
namespace {

constexpr size_t kGap = 2;

// A column of width 0 is left out.
using ColumnWidths = std::vector<size_t>;

size_t total_of(const ColumnWidths& widths, size_t widest = kUnlimitedWidth) {
  size_t total = 0;
  for (const size_t width : widths) total += width == 0 ? 0 : std::min(width, widest) + kGap;
  return total - std::min(total, kGap);
}

size_t longest_word(const std::string& heading) {
  size_t longest = 0;
  for (const std::string& word : split(replace_all(heading, "/", "/ "), " "))
    longest = std::max(longest, display_width(word));
  return longest;
}

ColumnWidths widths_that_fit(const std::vector<TableColumn>& columns,
                             const std::vector<RowCells>& rows, size_t limit) {
  // Without a limit, a longer cell pushes its own line along, and leaves the other lines narrow.
  constexpr size_t kWidestUnwrapped = 64;
  // Text gives way down to this width before any column is dropped.
  constexpr size_t kComfortable = 36;
  constexpr size_t kNarrowest = 8;
  ColumnWidths roomy(columns.size());
  ColumnWidths widths(columns.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    for (const RowCells& cells : rows) widths[i] = std::max(widths[i], display_width(cells[i]));
    // A heading counts only where something stands below it.
    if (widths[i] == 0) continue;
    roomy[i] = std::max(widths[i], display_width(columns[i].name));
    widths[i] = std::max(widths[i], longest_word(columns[i].name));
    if (limit == kUnlimitedWidth) roomy[i] = std::min(roomy[i], kWidestUnwrapped);
  }
  if (total_of(roomy) <= limit) return roomy;

  for (int order = std::ranges::max(columns, {}, &TableColumn::drop_order).drop_order;
       order > 0 && total_of(widths, kComfortable) > limit; --order) {
    for (size_t i = 0; i < columns.size(); ++i) widths[i] *= columns[i].drop_order == order ? 0 : 1;
  }
  while (total_of(widths) > limit) {
    size_t& widest = *std::ranges::max_element(widths);
    if (widest <= kNarrowest) break;
    --widest;
  }
  return widths;
}

std::string lines_of_row(const std::vector<TableColumn>& columns, const ColumnWidths& widths,
                         const RowCells& cells, const TerminalStyle& style) {
  std::vector<RowCells> wrapped(columns.size());
  size_t height = 1;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (widths[i] == 0) continue;
    wrapped[i] =
        style.width == kUnlimitedWidth ? RowCells{cells[i]} : wrap_cell(cells[i], widths[i]);
    height = std::max(height, wrapped[i].size());
  }
  std::string text;
  for (size_t level = 0; level < height; ++level) {
    std::string line;
    for (size_t i = 0; i < columns.size(); ++i) {
      if (widths[i] == 0) continue;
      std::string part = level < wrapped[i].size() ? wrapped[i][level] : "";
      const size_t padding = widths[i] - std::min(widths[i], display_width(part));
      if (style.paint) part = style.paint(part);
      const size_t before = columns[i].is_number ? padding : 0;
      line.append(before, ' ').append(part).append(padding - before + kGap, ' ');
    }
    text.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

}  // namespace

std::string terminal_table(const std::vector<TableColumn>& columns,
                           const std::vector<RowCells>& rows, const TerminalStyle& style) {
  if (rows.empty()) return "";
  const ColumnWidths widths = widths_that_fit(columns, rows, style.width);
  std::string text =
      style.has_header ? lines_of_row(columns, widths, headings_of(columns), {style.width}) : "";
  for (const RowCells& cells : rows) text += lines_of_row(columns, widths, cells, style);
  return text;
}

}  // namespace opgauge
