#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

struct CsvRow {
  int line;                        // The row starts on this line.
  std::vector<std::string> cells;  // Empty cells at the end are left out.
  size_t width;                    // The width counts those empty cells too.
};

// The header says where a table starts below any title, and how the table is read.
struct CsvHeader {
  int line;
  size_t offset;
  char delimiter;
  std::vector<std::string> headings{};
  // This is asked of each line that starts with '#', since a row's name may start so too.
  std::function<bool(std::string_view line)> is_comment = [](std::string_view) { return true; };
  // As in Python's csv module, a quotation mark inside a cell is then text.
  bool allows_stray_quotes = false;
};

// A title need not be valid CSV, so an invalid line gets a rough split.
std::vector<std::string> split_csv_line(std::string_view line, char delimiter);

// This finds the first line near the top whose cells `is_header` accepts, under any usual
// delimiter.
std::optional<CsvHeader> find_csv_header(
    std::string_view text, const std::function<bool(const std::vector<std::string>&)>& is_header);

// Sorting a whole sheet can move its header down, and the rows above it would pass for a title.
// This throws InputError for a line there that is as wide as the header, and that `is_row` accepts.
void reject_rows_above(const CsvHeader& header, std::string_view text, const std::string& source,
                       const std::function<bool(const std::vector<std::string>&)>& is_row);

// This visits each row below the header, and returns the headings. It skips comments, rows with no
// text, and the header where joined files repeat it. Line ends must be LF.
std::vector<std::string> for_each_table_row(
    std::string_view text, const CsvHeader& header, const std::string& source,
    const std::function<void(const CsvRow& headings, const CsvRow& row)>& visit);

// The line ends with LF. Cells are quoted only where they must be, which suits cut and awk.
std::string format_csv(const std::vector<std::string>& cells);

// A spreadsheet takes a cell that starts with one of =+-@ for a formula, unless it is a number.
// Such a cell gets a leading ', and no other cell is changed.
std::string spreadsheet_safe(const std::string& cell);

// Every row of results is written by this function. Our own cells are made safe for a spreadsheet,
// and the cells that a user added follow them unchanged.
std::string format_csv_row(std::vector<std::string> cells,
                           const std::vector<std::string>& user_cells = {});

}  // namespace opgauge
