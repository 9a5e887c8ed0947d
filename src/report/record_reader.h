#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/record.h"

namespace opgauge {

// What becomes of a last row that was cut short.
enum class CutRow { kRefuse, kDrop };

// The records in CSV that a RecordWriter wrote, and a spreadsheet may have saved since. Columns
// bind by name: missing ones are empty, and unknown ones are ignored. Throws InputError.
std::vector<Record> parse_records(std::string_view csv, const std::string& source, CutRow cut_row);

}  // namespace opgauge
