#pragma once

#include <string_view>

#include "formats/csv.h"

namespace opgauge {

// Whether a file of results shows that its last row was cut short. A missing line end proves
// nothing, since some programs write none. `table` starts with the header.
bool ends_inside_a_row(std::string_view table, const CsvHeader& header);

}  // namespace opgauge
