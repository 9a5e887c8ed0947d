#pragma once

#include <map>

#include "config/plan_of.h"
#include "formats/csv.h"

// These write TTK files of one row.
namespace opgauge {

using Cells = std::map<std::string, std::string>;

inline std::string file_of(Cells cells, Cells defaults) {
  cells.merge(defaults);
  std::vector<std::string> headings;
  std::vector<std::string> row;
  for (const auto& [heading, cell] : cells) {
    headings.push_back(heading);
    row.push_back(cell);
  }
  return format_csv(headings) + format_csv(row);
}

inline std::string kernel(const Cells& cells) {
  return file_of(cells, {{"op_name", "sinc"},
                         {"input_shapes", "((8,),)"},
                         {"input_dtypes", "('float32',)"},
                         {"output_shapes", "ELEWISE"},
                         {"output_dtypes", "('float32',)"},
                         {"input_data_ranges", "((1,),)"}});
}

inline std::string aclnn(const Cells& cells) {
  return file_of(cells, {{"api_name", "aclnnSinc"},
                         {"tensor_view_shapes", "((4,2),(4,2))"},
                         {"tensor_dtypes", "('fp32',)"},
                         {"input_data_ranges", "((1,),)"}});
}

inline std::string only_id(const std::string& text, const Selection& selection = {}) {
  const std::vector<std::string> ids = ids_of(text, "cases.txt", selection);
  EXPECT_EQ(ids.size(), 1);
  return ids.at(0);
}

}  // namespace opgauge
