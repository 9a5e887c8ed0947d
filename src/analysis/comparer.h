#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/outcome.h"
#include "analysis/speed.h"
#include "model/comparison_table.h"
#include "store/record.h"

namespace opgauge {

struct CaseChange {
  std::string case_id;
  std::string backend;
  Finding finding = Finding::kSame;
  std::string detail{};
  std::optional<double> base_us{};
  std::optional<double> new_us{};
  std::optional<SpeedChange> speed{};
  // A case has a test if both sides ran it and either side timed it.
  std::optional<SpeedTest> speed_test{};
  // Only a phase 1 that seems to slow the call has these.
  std::optional<SpeedChange> phase_one{};
  std::string phase_one_detail{};

  bool is_inconclusive() const { return speed_test && speed_test->speed == Speed::kInconclusive; }
  // More rounds would not settle such a case, but timing both builds in turns would.
  bool is_left_open_by_runs() const {
    return is_inconclusive() && speed &&
           (speed->is_limited_by_runs ||
            (speed->is_unchanged && phase_one && phase_one->is_limited_by_runs));
  }
};

struct Comparison {
  // The worst finding comes first.
  std::vector<CaseChange> cases{};
  // The first line counts the findings, and a second gives the geometric mean of the times.
  std::vector<std::string> summary{};
  std::vector<std::string> warnings{};
  // The gate passes only if there are no errors.
  std::vector<std::string> errors{};

  // Each of the first few regressions gets an indented line. A run groups its new failures
  // elsewhere.
  std::string regressions_text() const;
};

// A cell of a ComparisonTable has six digits, and is empty if there is no value.
std::string number_cell(std::optional<double> value);

// The columns come in three groups: words, then numbers, and last the detail.
ComparisonTable start_table(const RowCells& word_columns, const RowCells& number_columns,
                            const GateRules& rules);

// This class notes where rows that are compared were not measured alike.
class SettingDifferences {
 public:
  void add(const Record& a, const Record& b);

  // Each setting that ever differed gets one warning, with its first example.
  std::vector<std::string> warnings() const;

 private:
  struct Difference {
    std::string example;
    int64_t rows = 0;
  };
  std::map<std::string, Difference> by_setting_;
};

// A Comparer compares the rows of a new run or build with those of its base, one case at a time.
class Comparer {
 public:
  explicit Comparer(const GateRules& rules) : rules_(rules) {}

  // One of the two rows may be null, for a case that its side lacks. The caller says how the speed
  // has changed, since only it knows how the rounds were taken.
  void add(const Record* base, const Record* now, const std::optional<CaseSpeed>& speed);
  void add_paired(const Record* base, const Record* now);

  Comparison finish() &&;

 private:
  void add_speed(const Record& base, const Record& now, const std::optional<CaseSpeed>& speed);
  std::vector<std::string> warnings() const;

  GateRules rules_;
  std::vector<CaseChange> cases_;
  int64_t run_by_both_ = 0;
  std::vector<double> log_drifts_;
  std::vector<std::string> slower_fixes_;
  SettingDifferences differences_;
};

}  // namespace opgauge
