#pragma once

#include <string>
#include <utility>
#include <vector>

namespace opgauge {

// What `compare` and `fleet` find, as text that every format is made from.
struct ComparisonTable {
  struct Column {
    std::string name;
    bool is_number;
  };
  struct Row {
    enum class Tone { kBad, kDoubtful, kGood, kPlain };
    Tone tone;
    std::vector<std::string> cells;
  };

  std::string title;
  bool passed;
  std::vector<std::string> summary;
  std::vector<std::string> warnings;
  std::vector<std::pair<std::string, std::string>> facts;
  std::vector<Column> columns;
  std::vector<Row> rows;  // worst first
};

}  // namespace opgauge
