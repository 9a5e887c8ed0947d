#include "report/table_writers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/csv.h"
#include "formats/json.h"

namespace opgauge {
namespace {

// JSON has no infinity, so an infinite number becomes the string "inf".
std::string json_value(const std::string& cell, bool is_number, bool keeps_spelling) {
  if (cell.empty()) return "null";
  const Json number = is_number ? Json::parse(cell, nullptr, false) : Json();
  if (!number.is_number()) return Json(cell).dump();
  return keeps_spelling ? cell : number.dump();
}

// In a code span nothing is markup, a link or a mention. Only a table's bar needs an escape.
std::string code_span(const std::string& text, bool in_table) {
  if (trim(text).empty()) return "";
  std::string fence = "`";
  while (text.find(fence) != std::string::npos) fence += '`';
  const std::string padding = fence.size() > 1 ? " " : "";
  const std::string inside = in_table ? replace_all(text, "|", "\\|") : text;
  return fence + padding + inside + padding + fence;
}

}  // namespace

RowCells headings_of(const std::vector<TableColumn>& columns) {
  RowCells names(columns.size());
  std::ranges::transform(columns, names.begin(), &TableColumn::name);
  return names;
}

std::string DataWriter::opening() const {
  if (format_ == Format::kCsv) return format_csv(headings_of(columns_));
  return format_ == Format::kJson ? "[" : "";
}

std::string DataWriter::row(const RowCells& cells) {
  if (format_ == Format::kCsv) return format_csv_row(cells);
  const bool is_spaced = style_ == JsonStyle::kSpaced;
  RowCells members;
  for (size_t i = 0; i < columns_.size(); ++i) {
    members.push_back(Json(columns_[i].name).dump() + (is_spaced ? ": " : ":") +
                      json_value(cells.at(i), columns_[i].is_number, is_spaced));
  }
  const std::string object = "{" + join(members, is_spaced ? ", " : ",") + "}";
  if (format_ == Format::kJsonLines) return object + "\n";
  return (std::exchange(has_rows_, true) ? ",\n" : "\n") + object;
}

std::string DataWriter::closing() const {
  if (format_ != Format::kJson) return "";
  return has_rows_ || style_ == JsonStyle::kSpaced ? "\n]\n" : "\n\n]\n";
}

std::string markdown_table(const std::vector<TableColumn>& columns,
                           const std::vector<RowCells>& rows) {
  const auto line = [](const RowCells& cells) {
    std::string text = "|";
    for (const std::string& cell : cells) text += fmt::format(" {} |", markdown_text(cell, true));
    return text + "\n";
  };
  std::string text = line(headings_of(columns)) + "|";
  for (const TableColumn& column : columns) text += column.is_number ? "--:|" : "---|";
  text += "\n";
  for (const RowCells& cells : rows) text += line(cells);
  return text;
}

std::string markdown_text(const std::string& text, bool in_table) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view(" ,;%()'-+").find(char(c)) != std::string::npos;
  };
  std::string result;
  const std::string line = printable(text);
  for (size_t start = 0; start < line.size();) {
    const size_t end = std::min(line.find(' ', start), line.size());
    const std::string word = line.substr(start, end - start);
    const std::string stem = word.substr(0, word.find_last_not_of(".:,;") + 1);
    const bool is_figure = stem.find_first_not_of("0123456789.ex%+-") == std::string::npos;
    result += is_figure || std::ranges::all_of(stem, is_plain)
                  ? word
                  : code_span(stem, in_table) + word.substr(stem.size());
    result += line.substr(end, 1);
    start = end + 1;
  }
  return result;
}

std::string short_number(std::optional<double> value, std::string_view unit) {
  if (!value) return "";
  const double size = std::abs(*value);
  if (size >= 1e7 || !std::isfinite(size)) return fmt::format("{:.2g}{}", *value, unit);
  const int decimals = size >= 100 ? 0 : (size >= 10 ? 1 : 2);
  return fmt::format("{:.{}f}{}", *value, decimals, unit);
}

}  // namespace opgauge
