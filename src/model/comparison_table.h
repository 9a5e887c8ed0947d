#pragma once

#include <string>
#include <utility>
#include <vector>

namespace opgauge {

using RowCells = std::vector<std::string>;

// Each fact has a name and a text, such as "Threshold" and "5%".
using Facts = std::vector<std::pair<std::string, std::string>>;

struct TableColumn {
  std::string name;
  bool is_number = false;
};

// `compare` and `fleet` give their findings as this text, from which every format is made.
struct ComparisonTable {
  enum class Tone { kBad, kDoubtful, kGood, kPlain };
  struct Row {
    Tone tone;
    RowCells cells;
  };

  std::string title{};
  bool passed = false;
  std::vector<std::string> summary{};
  std::vector<std::string> warnings{};
  Facts facts{};
  std::vector<TableColumn> columns{};
  // The worst finding comes first.
  std::vector<Row> rows{};
};

}  // namespace opgauge
