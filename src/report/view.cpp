#include "report/view.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "base/text.h"
#include "report/terminal_table.h"

namespace opgauge {
namespace {

size_t place_of_column(const std::string& name, const std::vector<TableColumn>& columns,
                       const char* flag) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &TableColumn::name);
  auto found = std::ranges::find(names, name);
  if (found == names.end()) found = std::ranges::find(names, fold_name(name), fold_name);
  if (found != names.end()) return found - names.begin();
  throw InputError({flag}, unknown_name("column", name, names).what());
}

// In text, a run of digits counts by its value, so that 2x512 comes before 2x1024.
std::weak_ordering compare_cells(const std::string& a, const std::string& b, bool is_number) {
  if (!is_number) return strverscmp(a.c_str(), b.c_str()) <=> 0;
  return std::weak_order(std::strtod(a.c_str(), nullptr), std::strtod(b.c_str(), nullptr));
}

}  // namespace

RowOrder::RowOrder(const std::vector<std::string>& names, const std::vector<TableColumn>& columns) {
  for (const std::string& name : names) {
    const bool is_descending = name.starts_with('-');
    const size_t column = place_of_column(name.substr(is_descending ? 1 : 0), columns, "--sort");
    keys_.push_back({column, columns[column].is_number, is_descending});
  }
}

RowCells RowOrder::key_of(const RowCells& cells) const {
  RowCells key;
  for (const SortKey& part : keys_) key.push_back(cells.at(part.column));
  return key;
}

bool RowOrder::operator()(const RowCells& key, const RowCells& other) const {
  for (size_t i = 0; i < keys_.size(); ++i) {
    if (key[i].empty() != other[i].empty()) return other[i].empty();
    const std::weak_ordering order = compare_cells(key[i], other[i], keys_[i].is_number);
    if (std::is_neq(order)) return std::is_lt(order) != keys_[i].is_descending;
  }
  return false;
}

ViewWriter::ViewWriter(const TableView& view, const std::vector<TableColumn>& columns, size_t usual,
                       DataWriter::JsonStyle style)
    : view_(view), order_(view.sort, columns) {
  const auto add = [&](size_t place) {
    // A JSON object cannot have a key twice.
    if (std::ranges::count(places_, place) > 0) return;
    places_.push_back(place);
    chosen_.push_back(columns[place]);
  };
  for (const std::string& name : view.columns.empty() ? RowCells{"all"} : view.columns) {
    if (!is_same_name(name, "all")) add(place_of_column(name, columns, "--columns"));
    for (size_t i = 0; i < usual && is_same_name(name, "all"); ++i) add(i);
  }
  if (view.format != Format::kTable && view.format != Format::kMarkdown)
    writer_.emplace(view.format, chosen_, style);
}

std::string ViewWriter::opening() const {
  return writer_ && (view_.has_header || view_.format != Format::kCsv) ? writer_->opening() : "";
}

std::string ViewWriter::row(const RowCells& cells) {
  RowCells picked;
  picked.reserve(places_.size());
  for (const size_t place : places_) picked.push_back(cells.at(place));
  if (streams()) return writer_.value().row(picked);
  held_.push_back({order_.key_of(cells), std::move(picked)});
  return "";
}

std::string ViewWriter::closing() {
  std::ranges::stable_sort(held_, std::cref(order_), &HeldRow::key);
  std::vector<RowCells> rows;
  rows.reserve(held_.size());
  for (HeldRow& held : held_) rows.push_back(std::move(held.cells));
  if (!writer_) {
    // An empty cell would shift the fields of its line for awk.
    for (RowCells& cells : rows) std::ranges::replace(cells, std::string(), std::string("-"));
    return table_for_people(view_, chosen_, rows);
  }
  std::string text;
  for (const RowCells& cells : rows) text += writer_->row(cells);
  return text + writer_->closing();
}

std::string table_for_people(const TableView& view, const std::vector<TableColumn>& columns,
                             const std::vector<RowCells>& rows) {
  if (rows.empty()) return "";
  if (view.format != Format::kMarkdown)
    return terminal_table(columns, rows,
                          {view.is_an_excerpt() ? view.width : kUnlimitedWidth, view.has_header});
  std::string text = markdown_table(columns, rows);
  for (int line = 0; line < 2 && !view.has_header; ++line) text.erase(0, text.find('\n') + 1);
  return text;
}

}  // namespace opgauge
