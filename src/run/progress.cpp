#include "run/progress.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

#include "base/log.h"

namespace opgauge {
namespace {

// The cost is roughly in seconds. Only the proportions matter, since the clock supplies the scale.
double cost_of(const PlannedCase& planned) {
  const bool is_timed = planned.is_runnable() && planned.settings->mode != Mode::kCheck;
  const double timing = is_timed ? planned.settings->budget : 0;
  return 3e-4 + timing + planned.storage_bytes / 3e8;
}

size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress() : enabled_(isatty(STDERR_FILENO) != 0 && !is_info_silenced()) {}

void Progress::expect(std::span<const PlannedCase> cases) {
  cases_ = cases.size();
  for (const PlannedCase& planned : cases) total_cost_ += cost_of(planned);
}

double Progress::elapsed_seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Progress::start_case(const PlannedCase& planned) {
  std::optional<double> left;
  if (done_cost_ > 0) left = elapsed_seconds() * (total_cost_ - done_cost_) / done_cost_;
  draw(fmt::format("{}/{}", ++started_, cases_), left, planned);
}

void Progress::end_case(const PlannedCase& planned) { done_cost_ += cost_of(planned); }

void Progress::start_soak_case(const PlannedCase& planned, uint64_t pass, double seconds_left) {
  draw(fmt::format("pass {}", pass), seconds_left, planned);
}

void Progress::draw(const std::string& position, std::optional<double> seconds_left,
                    const PlannedCase& planned) {
  constexpr double kBlink = 0.05;
  const double now = elapsed_seconds();
  if (!enabled_ || (visible_ && now - last_drawn_ < kBlink && cost_of(planned) < kBlink)) return;
  std::string line = fmt::format("[{}] ", position);
  if (seconds_left) {
    const auto left = static_cast<int64_t>(*seconds_left + 1);
    line += fmt::format("{}:{:02} left  ", left / 60, left % 60);
  }
  if (failed_ > 0) line += fmt::format("{} failed  ", failed_);
  line += planned.id;
  std::fputs(("\r\033[K" + line.substr(0, terminal_width() - 1)).c_str(), stderr);
  visible_ = true;
  last_drawn_ = now;
}

void Progress::hide() {
  if (visible_) std::fputs("\r\033[K", stderr);
  visible_ = false;
}

}  // namespace opgauge
