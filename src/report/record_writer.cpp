#include "report/record_writer.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "formats/csv.h"

namespace opgauge {
namespace {

bool looks_like_formula(const std::string& text) {
  if (trim(text).substr(0, 1).find_first_of("=+-@") == std::string_view::npos) return false;
  char* stop = nullptr;
  std::strtod(text.c_str(), &stop);
  return *stop != '\0';
}

}  // namespace

std::string spreadsheet_safe(const std::string& cell) {
  return looks_like_formula(cell) ? "'" + cell : cell;
}

RecordWriter::RecordWriter(OutputFile file, Format format, Columns which, UserAdditions additions)
    : file_(std::move(file)), format_(format), additions_(std::move(additions)) {
  std::vector<std::string> names;
  for (size_t i = 0; i < columns().size(); ++i) {
    if (which == Columns::kCaseOnly && !columns()[i].describes_case) continue;
    shown_.push_back(i);
    names.emplace_back(columns()[i].name);
  }
  names.insert(names.end(), additions_.headings.begin(), additions_.headings.end());
  file_.write(format == Format::kJson ? "[" : additions_.remarks + format_csv(names));
}

void RecordWriter::write(std::span<const Record> records) {
  std::string text;
  for (const Record& record : records) {
    text += format_ == Format::kJson ? (written_ == 0 ? "\n" : ",\n") + json_object(record)
                                     : csv_line(record);
    ++written_;
  }
  file_.write(text);
}

void RecordWriter::finish() {
  if (format_ == Format::kJson) file_.write("\n]\n");
}

std::string RecordWriter::csv_line(const Record& record) const {
  std::vector<std::string> cells;
  cells.reserve(shown_.size());
  for (const size_t i : shown_) cells.push_back(spreadsheet_safe(record.cells()[i]));
  if (written_ < additions_.cells.size()) {
    std::ranges::copy(additions_.cells[written_], std::back_inserter(cells));
  }
  cells.resize(shown_.size() + additions_.headings.size());
  return format_csv(cells);
}

// JSON has no infinity, so that becomes the string "inf".
std::string RecordWriter::json_object(const Record& record) const {
  std::vector<std::string> members;
  for (const size_t i : shown_) {
    const Column& column = columns()[i];
    const std::string& cell = record.cells()[i];
    std::string value = cell.empty() ? "null" : cell;
    if (!cell.empty() &&
        (column.type == Column::Type::kText || !std::isfinite(*record.number(column.name)))) {
      value = nlohmann::json(cell).dump();
    }
    members.push_back(nlohmann::json(column.name).dump() + ": " + value);
  }
  return "{" + join(members, ", ") + "}";
}

}  // namespace opgauge
