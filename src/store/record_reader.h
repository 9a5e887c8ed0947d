#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/record.h"

namespace opgauge {

// The caller chooses what becomes of a last row that was cut short.
enum class CutRow { kRefuse, kDrop };

// A user may add a title, comments and columns to a file of results.
struct UserAdditions {
  // The title and the comments are kept as whole lines.
  std::string remarks;
  std::vector<std::string> headings;
  // Each record has one cell under each of the headings.
  std::vector<std::vector<std::string>> cells;
};

// The text is a results.csv, which a spreadsheet may have saved since the run. Columns bind by
// name: missing ones are empty, and unknown ones go to `additions`. Bad text throws InputError.
std::vector<Record> parse_records(std::string_view csv, const std::string& source, CutRow cut_row,
                                  UserAdditions* additions = nullptr);

}  // namespace opgauge
