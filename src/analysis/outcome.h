#pragma once

#include <optional>
#include <string>

#include "store/record.h"

// These functions say what has changed between two rows of a case, apart from its speed.
namespace opgauge {

// The worst finding comes first. The findings up to kSlower are regressions.
// clang-format off
enum class Finding {
  kNewFailure, kVanished, kUnchecked, kWorseError, kSlower,
  kStillFailing, kKnownFailure, kFixed, kInconclusive, kFaster, kAdded, kSame, kSkipped,
};
inline constexpr EnumNames<Finding, 13> kFindingNames{"finding", {
    "new failure", "vanished", "unchecked", "worse error", "slower",
    "still failing", "known failure", "fixed", "inconclusive", "faster", "added", "same", "skipped"}};
// clang-format on
inline bool is_regression(Finding finding) { return finding <= Finding::kSlower; }

struct OutcomeChange {
  Finding finding;
  std::string detail{};
};

// Either row may be null, for a case that its side lacks.
OutcomeChange change_in_outcome(const Record* base, const Record* now);

// These are the figures by which errors are compared. A figure that was not measured is NaN.
struct ErrorFigures {
  explicit ErrorFigures(const Record& record);

  double max_ulp;
  double max_abs_err;
  double elements;  // Another count shows that the figures are those of another output.
};

// The result says how the error has grown, if it has by more than `factor`.
std::optional<std::string> growth_of_error(const ErrorFigures& before, const ErrorFigures& after,
                                           double factor = 2);

}  // namespace opgauge
