#include "run/progress.h"

#include <fmt/format.h>

namespace opgauge {
namespace {

// The cost is roughly in seconds. Only the proportions matter, since the clock supplies the scale.
double cost_of(const PlannedCase& planned) {
  const bool is_timed = planned.is_runnable() && planned.settings->mode != Mode::kCheck;
  const double timing = is_timed ? planned.settings->budget : 0;
  return 3e-4 + timing + planned.storage_bytes / 3e8;
}

}  // namespace

void Progress::expect(std::span<const PlannedCase> cases) {
  cases_ = cases.size();
  for (const PlannedCase& planned : cases) total_cost_ += cost_of(planned);
}

void Progress::start_case(const PlannedCase& planned) {
  std::optional<double> left;
  if (done_cost_ > 0) left = elapsed_seconds() * (total_cost_ - done_cost_) / done_cost_;
  draw(fmt::format("{}/{}", ++started_, cases_), left, planned);
}

void Progress::end_case(const PlannedCase& planned) { done_cost_ += cost_of(planned); }

void Progress::start_soak_case(const PlannedCase& planned, uint64_t pass, double seconds_left) {
  draw(fmt::format("repetition {}", pass), seconds_left, planned);
}

void Progress::draw(const std::string& position, std::optional<double> seconds_left,
                    const PlannedCase& planned) {
  constexpr double kBlink = 0.05;
  const double now = elapsed_seconds();
  const bool is_fresh = line_.is_visible() && now - last_drawn_ < kBlink;
  if (!line_.is_enabled() || (is_fresh && cost_of(planned) < kBlink)) return;
  std::string text = fmt::format("[{}] ", position);
  if (seconds_left) text += time_left_text(*seconds_left) + "  ";
  if (failed_ > 0) text += fmt::format("{} failed  ", failed_);
  line_.show(text + planned.id);
  last_drawn_ = now;
}

}  // namespace opgauge
