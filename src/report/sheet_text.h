#pragma once

#include <optional>
#include <string>

#include "report/sheet.h"

namespace opgauge {

// A sheet in each text format. CSV and JSON have every line at full precision. The other two are
// for people: they round, and leave out what is unremarkable once there is much of it.
std::string sheet_csv(const Sheet& sheet);
std::string sheet_json(const Sheet& sheet);
std::string sheet_table(const Sheet& sheet);
std::string sheet_markdown(const Sheet& sheet);

// The summary and the verdict, to follow the lines.
std::string sheet_closing(const Sheet& sheet);

// A number as a cell; empty for none.
std::string number_cell(std::optional<double> value);

}  // namespace opgauge
