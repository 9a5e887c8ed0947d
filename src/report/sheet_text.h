#pragma once

#include <optional>
#include <string>

#include "model/comparison_table.h"

namespace opgauge {

// A sheet in each text format. CSV and JSON have every line at full precision. The other two are
// for people: they round, and leave out what is unremarkable once there is much of it.
std::string sheet_csv(const ComparisonTable& table);
std::string sheet_json(const ComparisonTable& table);
std::string sheet_table(const ComparisonTable& table);
std::string sheet_markdown(const ComparisonTable& table);

// The summary and the verdict, to follow the lines.
std::string sheet_closing(const ComparisonTable& table);

// A number as a cell; empty for none.
std::string number_cell(std::optional<double> value);

}  // namespace opgauge
