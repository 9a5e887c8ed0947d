#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "report/row.h"

namespace opgauge {

struct Cell {
  std::string_view column;
  std::variant<std::monostate, std::string, int64_t, double> value;  // empty if not measured
};

using Record = std::vector<Cell>;

// The columns that describe a case.
Record record_of(const Case& test, const Method& method);

// The columns of results.csv.
Record record_of(const Row& row);

// Numbers get six significant digits, in every format.
std::string text_of(const Cell& cell);

}  // namespace opgauge
