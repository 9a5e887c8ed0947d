#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/terminal.h"
#include "model/comparison_table.h"

namespace opgauge {

struct TerminalStyle {
  size_t width = kUnlimitedWidth;
  bool has_header = true;
  // This may add colour to a line of a cell, but must not change its width.
  std::function<std::string(const std::string&)> paint{};
};

// Numbers are aligned to the right, and a column with no text is left out. To fit the width, the
// table first wraps its headings, then drops columns by their `drop_order`, and then wraps its
// text.
std::string terminal_table(const std::vector<TableColumn>& columns,
                           const std::vector<RowCells>& rows, const TerminalStyle& style = {});

}  // namespace opgauge
