#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

struct CsvRow {
  int line;  // where the row starts
  std::vector<std::string> cells;
};

// Rows with no text, and lines that start with '#', are left out. Line ends must be LF.
std::vector<CsvRow> parse_csv(std::string_view text, char delimiter, const std::string& source);

// One line, with its LF. Cells are quoted only where they must be, which suits cut and awk.
std::string format_csv(const std::vector<std::string>& cells);

}  // namespace opgauge
