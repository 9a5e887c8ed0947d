#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/record.h"

namespace opgauge {

// What becomes of a last row that was cut short.
enum class CutRow { kRefuse, kDrop };

// What a user has added to a file of results.
struct UserAdditions {
  std::string remarks;  // the title and the comments, as whole lines
  std::vector<std::string> headings;
  std::vector<std::vector<std::string>> cells;  // under those headings, for each record
};

// The records in CSV that a RecordWriter wrote, and a spreadsheet may have saved since. Columns
// bind by name: missing ones are empty, and unknown ones go to `additions`. Throws InputError.
std::vector<Record> parse_records(std::string_view csv, const std::string& source, CutRow cut_row,
                                  UserAdditions* additions = nullptr);

}  // namespace opgauge
