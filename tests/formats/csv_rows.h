#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/csv.h"

namespace opgauge {

// The header comes first, unless no row follows it.
inline std::vector<CsvRow> parse_csv(std::string_view text, char delimiter,
                                     const std::string& source) {
  std::vector<CsvRow> rows;
  for_each_table_row(text, {1, 0, delimiter}, source,
                     [&](const CsvRow& headings, const CsvRow& row) {
                       if (rows.empty()) rows.push_back(headings);
                       rows.push_back(row);
                     });
  return rows;
}

}  // namespace opgauge
