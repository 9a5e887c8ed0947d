#pragma once

#include <optional>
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
  // A narrow terminal leaves out the columns with the highest number first, and never those with 0.
  int drop_order = 0;
};

// `compare`, `fleet` and `history` give their findings as this text, from which every format is
// made.
struct ComparisonTable {
  enum class Tone { kBad, kDoubtful, kGood, kPlain };
  struct Row {
    Tone tone;
    RowCells cells;
  };

  // A Trend has one point for each run of a history, whether or not the run has the case.
  struct Trend {
    std::string case_id;
    std::string series;
    // A run that did not time the case has a time of 0.
    std::vector<float> times_us;
    std::vector<size_t> failed_runs;
  };
  struct TrendRun {
    std::string name;
    std::string description;
  };

  std::string title{};
  // A history has no verdict.
  std::optional<bool> passed{};
  std::vector<std::string> summary{};
  std::vector<std::string> warnings{};
  Facts facts{};
  std::vector<TableColumn> columns{};
  // The worst finding comes first.
  std::vector<Row> rows{};
  std::vector<TrendRun> trend_runs{};
  std::vector<Trend> trends{};
};

}  // namespace opgauge
