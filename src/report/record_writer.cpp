#include "report/record_writer.h"

#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/csv.h"
#include "base/text.h"

namespace opgauge {
namespace {

// A spreadsheet takes a cell that starts with one of these for a formula, unless it is a number.
std::string defuse(std::string text) {
  const std::string_view start = trim(text).substr(0, 1);
  if (start.find_first_of("=+-@") == std::string_view::npos) return text;
  char* stop = nullptr;
  std::strtod(text.c_str(), &stop);
  return *stop == '\0' ? text : "'" + text;
}

std::string csv_header(const Record& record) {
  std::vector<std::string> names;
  for (const Cell& cell : record) names.emplace_back(cell.column);
  return format_csv(names);
}

std::string csv_line(const Record& record) {
  std::vector<std::string> texts;
  for (const Cell& cell : record) texts.push_back(defuse(text_of(cell)));
  return format_csv(texts);
}

// JSON has no infinity, so that becomes the string "inf".
std::string json_object(const Record& record) {
  std::vector<std::string> members;
  for (const Cell& cell : record) {
    const auto* real = std::get_if<double>(&cell.value);
    const bool is_text = std::holds_alternative<std::string>(cell.value) ||
                         (real != nullptr && !std::isfinite(*real));
    const std::string text = is_text ? nlohmann::json(text_of(cell)).dump() : text_of(cell);
    members.push_back("\"" + std::string(cell.column) + "\": " + (text.empty() ? "null" : text));
  }
  return "{" + join(members, ", ") + "}";
}

}  // namespace

void RecordWriter::write(const Record& record) {
  if (format_ == Format::kJson) {
    file_.write((is_empty_ ? "[\n" : ",\n") + json_object(record));
  } else {
    file_.write((is_empty_ ? csv_header(record) : "") + csv_line(record));
  }
  is_empty_ = false;
}

void RecordWriter::finish() {
  if (format_ == Format::kJson) file_.write(is_empty_ ? "[]\n" : "\n]\n");
}

}  // namespace opgauge
