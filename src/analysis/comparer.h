#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/speed.h"
#include "model/comparison_table.h"
#include "store/manifest.h"
#include "store/record.h"

namespace opgauge {

// The worst finding comes first. The findings up to kSlower are regressions.
// clang-format off
enum class Finding {
  kNewFailure, kVanished, kUnchecked, kWorseError, kSlower,
  kStillFailing, kInconclusive, kFixed, kFaster, kAdded, kSame, kSkipped,
};
inline constexpr EnumNames<Finding, 12> kFindingNames{"finding", {
    "new failure", "vanished", "unchecked", "worse error", "slower",
    "still failing", "inconclusive", "fixed", "faster", "added", "same", "skipped"}};
// clang-format on
inline bool is_regression(Finding finding) { return finding <= Finding::kSlower; }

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
};

struct Comparison {
  // The worst finding comes first.
  std::vector<CaseChange> cases{};
  // The first line counts the findings, and a second gives the geometric mean of the times.
  std::vector<std::string> summary{};
  std::vector<std::string> warnings{};
  // The gate passes only if there are no errors.
  std::vector<std::string> errors{};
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
  // Rounds are paired if two builds were interleaved in one run.
  enum class Rounds { kPaired, kUnpaired };

  Comparer(const GateRules& rules, Rounds rounds) : rules_(rules), rounds_(rounds) {}

  // One of the two rows may be null, for a case that its side lacks.
  void add(const Record* base, const Record* now);

  Comparison finish() const;

 private:
  void compare_speed(const Record& base, const Record& now, CaseChange& change);
  std::vector<std::string> warnings() const;

  GateRules rules_;
  Rounds rounds_;
  std::vector<CaseChange> cases_;
  int64_t run_by_both_ = 0;
  std::vector<double> log_drifts_;
  SettingDifferences differences_;
};

// A BuildGate compares the builds within one run, as their rows arrive.
class BuildGate {
 public:
  explicit BuildGate(const GateSetup& setup)
      : pairs_(setup.pairs), comparer_(setup.rules, Comparer::Rounds::kPaired) {}

  // A case has one record for each backend.
  void add_case(std::span<const Record> records);

  // The regressions go into `manifest`, and the result explains them.
  std::string conclude(Manifest& manifest) const;

 private:
  std::vector<GateSetup::Pair> pairs_;
  Comparer comparer_;
};

}  // namespace opgauge
