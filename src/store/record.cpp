#include "store/record.h"

#include <algorithm>
#include <cstdlib>
#include <unordered_map>

#include "base/names.h"
#include "base/text.h"
#include "model/row.h"

namespace opgauge {
namespace {

// results.csv has no column for the kind, which starts the reason.
std::string kind_in(const std::string& reason) {
  return reason.substr(0, reason.find_first_of(":;"));
}

}  // namespace

bool is_column(std::string_view heading) {
  return std::ranges::any_of(
      columns(), [&](const Column& column) { return is_same_name(column.name, heading); });
}

Record::Record(const Row& row) {
  std::vector<std::string> cells;
  cells.reserve(columns().size());
  for (const Column& column : columns()) cells.push_back(printable(column.text_of(row)));
  cells_ = PackedStrings(cells);
  failure_name_ =
      row.result.failure ? kFailureNames[*row.result.failure] : kind_in(row.result.reason);
}

Record::Record(std::vector<std::string> cells) {
  cells.resize(columns().size());
  for (std::string& cell : cells) cell = printable(cell);
  cells_ = PackedStrings(cells);
  failure_name_ = kind_in(text("reason"));
}

size_t Record::index_of(std::string_view column) {
  static const auto indexes = [] {
    std::unordered_map<std::string_view, size_t> by_name;
    for (const Column& each : columns()) by_name.emplace(each.name, by_name.size());
    return by_name;
  }();
  return indexes.at(column);
}

std::optional<double> Record::number(std::string_view column) const {
  const std::string cell = text(column);
  return cell.empty() ? std::nullopt : std::optional(std::strtod(cell.c_str(), nullptr));
}

std::vector<double> Record::numbers(std::string_view column) const {
  std::vector<double> values;
  for (const std::string& word : split((*this)[column], " ")) {
    if (!word.empty()) values.push_back(std::strtod(word.c_str(), nullptr));
  }
  return values;
}

RoundTimes Record::rounds() const {
  RoundTimes times{numbers((*this)["rounds_us"].empty() ? "median_us" : "rounds_us"),
                   numbers("prepare_rounds_us")};
  // A run of format 1 has only the median of phase 1, which then stands for each round.
  if (const auto median = number("prepare_us"); median && times.prepare_us.empty())
    times.prepare_us.assign(times.kernel_us.size(), *median);
  return times;
}

void Record::set(std::initializer_list<std::pair<std::string_view, std::string>> changes) {
  std::vector<std::string> all = cells();
  for (const auto& [column, cell] : changes) all[index_of(column)] = printable(cell);
  cells_ = PackedStrings(all);
}

void Record::excuse(const std::string& why) { set({{"excuse", why}}); }

void Record::mark_as_known(const std::string& reason) {
  set({{"verdict", kVerdictNames[Verdict::kXfail]}, {"excuse", "known failure: " + reason}});
}

}  // namespace opgauge
