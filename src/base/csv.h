#pragma once

#include <functional>
#include <optional>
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

// Where a table starts, in a file that may have a title above it.
struct CsvHeader {
  int line;
  size_t offset;
  char delimiter;
  // Read as Python's csv module does: '#' starts no comment, and a stray quotation mark is text.
  bool is_pythons = false;
};

// The first line near the top whose cells `is_header` accepts, under any usual delimiter.
std::optional<CsvHeader> find_csv_header(
    std::string_view text, const std::function<bool(const std::vector<std::string>&)>& is_header);

// Visits each row below the header, one at a time, but not the header again where files were
// joined.
void for_each_table_row(
    std::string_view text, const CsvHeader& header, const std::string& source,
    const std::function<void(const CsvRow& headings, const CsvRow& row)>& visit);

// One line, with its LF. Cells are quoted only where they must be, which suits cut and awk.
std::string format_csv(const std::vector<std::string>& cells);

}  // namespace opgauge
