#include "analysis/outcome.h"

#include <fmt/format.h>

#include <cmath>

namespace opgauge {
namespace {

std::optional<std::string> if_grown(const char* column, double before, double after, double factor,
                                    double slack = 0) {
  if (!(after > factor * before + slack)) return std::nullopt;
  return fmt::format("{} went from {:.3g} to {:.3g}", column, before, after);
}

// An xfail is another verdict, so a case fails anew when its entry expires or is removed. A case
// that gave values to judge, and now gives none, has broken further.
bool fail_alike(const Record& base, const Record& now) {
  return base.verdict() == now.verdict() &&
         (now.verdict() != Verdict::kFail || base.failure_name() == now.failure_name()) &&
         (base["elements"].empty() || !now["elements"].empty());
}

std::optional<std::string> worse_error(const Record& base, const Record& now) {
  // Other inputs, a tolerance that judges other elements, or an operator that is not deterministic
  // give another maximum. A passing case is held to its bound anyway, but a failing one has only
  // its base to hold it.
  constexpr double kGrowthBeyondLuck = 10;
  const bool is_alike = base["seed"] == now["seed"] &&
                        base.number("unjudged") == now.number("unjudged") &&
                        !now.may_vary_by_launch();
  if (!is_alike && !now.has_failed()) return std::nullopt;
  const double factor = is_alike ? 2 : kGrowthBeyondLuck;
  if (auto growth = growth_of_error(ErrorFigures(base), ErrorFigures(now), factor)) return growth;
  if (!now.has_failed()) return std::nullopt;
  return if_grown("mismatches", base.number("mismatches").value_or(NAN),
                  now.number("mismatches").value_or(NAN), factor);
}

bool is_no_longer_checked(const Record& base, const Record& now) {
  if (now.verdict() != Verdict::kUnchecked) return false;
  return base.verdict() == Verdict::kPass || base.number("mismatches") > 0 ||
         (now.is_only_timed() && !base["tolerance"].empty());
}

}  // namespace

ErrorFigures::ErrorFigures(const Record& record)
    : max_ulp(record.number("max_ulp").value_or(NAN)),
      max_abs_err(record.number("max_abs_err").value_or(NAN)),
      elements(record.number("elements").value_or(0)) {}

std::optional<std::string> growth_of_error(const ErrorFigures& before, const ErrorFigures& after,
                                           double factor) {
  // Where terms cancel, the largest error in ULPs is a matter of luck, and the absolute one is not.
  constexpr double kUlpsOfCancellation = 256;
  const bool cancels = before.max_ulp > kUlpsOfCancellation;
  if (!cancels) return if_grown("max_ulp", before.max_ulp, after.max_ulp, factor, 0.5);
  // Luck then also decides which output is the worst, and each output has a scale of its own.
  if (before.elements > 0 && after.elements > 0 && before.elements != after.elements)
    return std::nullopt;
  return if_grown("max_abs_err", before.max_abs_err, after.max_abs_err, factor);
}

OutcomeChange change_in_outcome(const Record* base, const Record* now) {
  using enum Finding;
  const bool ran = base != nullptr && base->has_run();
  if (now == nullptr || !now->has_run()) {
    if (!ran) return {kSkipped};
    return {kVanished, now == nullptr ? "it has no row" : "skipped: " + now->text("reason")};
  }
  if (now->verdict() == Verdict::kXfail) return {kKnownFailure, now->text("reason")};
  const bool fails = now->has_failed();
  if (fails && (!ran || !fail_alike(*base, *now)))
    return {kNewFailure, now->text("verdict") + ": " + now->text("reason")};
  if (!ran) return {kAdded};
  if (is_no_longer_checked(*base, *now))
    return {kUnchecked, now->is_only_timed() ? "it was only timed" : now->text("reason")};
  if (const auto growth = worse_error(*base, *now)) return {kWorseError, *growth};
  if (fails) return {kStillFailing, now->text("reason")};
  return {base->is_wrong() && now->verdict() == Verdict::kPass ? kFixed : kSame};
}

}  // namespace opgauge
