#include "analysis/figures.h"

#include <fmt/format.h>

namespace opgauge {

std::vector<double> rounds_of(const Record& record) {
  return record.numbers(record["rounds_us"].empty() ? "median_us" : "rounds_us");
}

std::optional<std::string> worse_error(const Record& base, const Record& now) {
  // A tolerance that judges other elements finds another maximum.
  if (base["seed"] != now["seed"] || base.number("unjudged") != now.number("unjudged")) {
    return std::nullopt;
  }
  const auto has_doubled = [&](const char* column, double slack) -> std::optional<std::string> {
    const std::optional<double> before = base.number(column);
    const std::optional<double> after = now.number(column);
    if (!before || !after || !(*after > 2 * *before + slack)) return std::nullopt;
    return fmt::format("{} went from {:.3g} to {:.3g}", column, *before, *after);
  };
  // Where terms cancel, the largest error in ULPs is a matter of luck, and the absolute one is not.
  constexpr double kUlpsOfCancellation = 256;
  const bool cancels = base.number("max_ulp") > kUlpsOfCancellation;
  if (auto growth = cancels ? has_doubled("max_abs_err", 0) : has_doubled("max_ulp", 0.5))
    return growth;
  return is_failure(now.verdict()) ? has_doubled("mismatches", 0) : std::nullopt;
}

}  // namespace opgauge
