#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/differences.h"
#include "analysis/speed.h"
#include "store/record.h"

namespace opgauge {

// Worst first. Those up to kSlower are regressions.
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
  std::optional<SpeedTest> speed_test{};  // if both sides ran it, and either timed it
};

struct Comparison {
  std::vector<CaseChange> cases;     // worst first
  std::vector<std::string> summary;  // the counts, and the geometric mean
  std::vector<std::string> warnings;
  std::vector<std::string> errors;  // why the gate fails; empty if it passes
};

// Sets the rows of a new run or build against those of its base, one case at a time.
class Comparer {
 public:
  enum class Rounds { kPaired, kUnpaired };

  Comparer(const GateRules& rules, Rounds rounds) : rules_(rules), rounds_(rounds) {}

  // One of the two may be null, for a case that its side lacks.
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
  Differences differences_;
};

}  // namespace opgauge
