#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

struct CsvRow {
  int line;                        // where the row starts
  std::vector<std::string> cells;  // without the empty ones at its end
  size_t width;                    // with them
};

// Rows with no text, and lines that start with '#', are left out. Line ends must be LF.
std::vector<CsvRow> parse_csv(std::string_view text, char delimiter, const std::string& source);

// Where a table starts, in a file that may have a title above it, and how it is read.
struct CsvHeader {
  int line;
  size_t offset;
  char delimiter;
  std::vector<std::string> headings{};
  // Asked of each line that starts with '#', since a row's name may do so too.
  std::function<bool(std::string_view line)> is_comment = [](std::string_view) { return true; };
  // As in Python's csv module, a quotation mark inside a cell is then text.
  bool allows_stray_quotes = false;
};

// The cells of one line. A line that is not valid CSV, as a title need not be, gets a rough split.
std::vector<std::string> split_csv_line(std::string_view line, char delimiter);

// The first line near the top whose cells `is_header` accepts, under any usual delimiter.
std::optional<CsvHeader> find_csv_header(
    std::string_view text, const std::function<bool(const std::vector<std::string>&)>& is_header);

// Sorting a whole sheet can move its header down, and the rows above it would pass for a title.
// Throws InputError for a line there that is as wide as the header, and that `is_row` accepts.
void reject_rows_above(const CsvHeader& header, std::string_view text, const std::string& source,
                       const std::function<bool(const std::vector<std::string>&)>& is_row);

// Visits each row below the header, one at a time, but not the header again where files were
// joined. Gives the headings.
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
