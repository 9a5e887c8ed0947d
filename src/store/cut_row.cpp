#include "store/cut_row.h"

#include <algorithm>
#include <cctype>

#include "base/names.h"
#include "base/text.h"
#include "store/record.h"

namespace opgauge {
namespace {

// Rows need not reach a column that the user has added on the right.
size_t width_of_our_columns(const std::vector<std::string>& headings) {
  const auto last = std::ranges::find_if(headings.rbegin(), headings.rend(), is_column);
  return headings.rend() - last;
}

// Every command states its tolerance. What follows that differs from row to row, so a cut there
// shows only if another row goes on with the same word.
bool is_cut_command(const std::string& command, std::string_view rows_above) {
  if (command.find(" --tolerance ") == std::string::npos) return true;
  const std::string ending = command.substr(command.rfind(" -"));
  const size_t at = rows_above.rfind(ending);
  if (at == std::string_view::npos) return false;
  const auto next = static_cast<unsigned char>(rows_above[at + ending.size()]);
  const bool lacks_its_value = ending.find(' ', 1) == std::string::npos && next == ' ';
  return std::isalpha(next) != 0 || next == '-' || lacks_its_value;
}

}  // namespace

bool ends_inside_a_row(std::string_view table, const CsvHeader& header) {
  const std::string_view text = table.substr(0, table.find_last_not_of('\n') + 1);
  const size_t start = text.rfind('\n') + 1;
  const std::string_view line = text.substr(start);
  const bool is_blank = line.find_first_not_of(",;\t| \"") == std::string_view::npos;
  if (start == 0 || is_blank || line.starts_with('#')) return false;
  // A lone quotation mark opens a cell, unless it closes one that has several lines.
  if (std::ranges::count(line, '"') % 2 != 0) return std::ranges::count(text, '"') % 2 != 0;
  const std::vector<std::string> cells = split_csv_line(line, header.delimiter);
  if (cells.size() < width_of_our_columns(header.headings)) return true;
  if (table.ends_with('\n') || cells.size() != header.headings.size() ||
      !is_same_name(header.headings.back(), "replay")) {
    return false;
  }
  // A case that could not even be built has no operator, and no command.
  const auto op = std::ranges::find(header.headings, "op", fold_name);
  return op != header.headings.end() && !cells[op - header.headings.begin()].empty() &&
         is_cut_command(cells.back(), text.substr(0, start));
}

}  // namespace opgauge
