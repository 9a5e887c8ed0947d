#include "report/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

namespace opgauge {
namespace {

// Roughly seconds. Only the proportions matter: the clock supplies the scale.
double cost_of(const PlannedCase& planned) {
  const double timing = planned.method.mode == Mode::kCheck ? 0 : planned.method.budget;
  return 3e-4 + timing + planned.bytes / 3e8;
}

size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(const Plan& plan)
    : enabled_(isatty(STDERR_FILENO) != 0), cases_(plan.cases.size()) {
  for (const PlannedCase& planned : plan.cases) total_cost_ += cost_of(planned);
}

void Progress::start_case(const PlannedCase& planned) {
  constexpr double kQuickCase = 0.05;
  const Clock::time_point now = Clock::now();
  const bool just_drawn = now - last_drawn_ < std::chrono::milliseconds(50);
  if (!enabled_ || (visible_ && just_drawn && cost_of(planned) < kQuickCase)) return;
  std::string line = fmt::format("[{}/{}] ", done_ + 1, cases_);
  if (done_ > 0) {
    const double elapsed = std::chrono::duration<double>(now - start_).count();
    const auto left = static_cast<int64_t>(elapsed * (total_cost_ - done_cost_) / done_cost_ + 1);
    line += fmt::format("{}:{:02} left  ", left / 60, left % 60);
  }
  if (failed_ > 0) line += fmt::format("{} failed  ", failed_);
  line += planned.id;
  std::fputs(("\r\033[K" + line.substr(0, terminal_width() - 1)).c_str(), stderr);
  visible_ = true;
  last_drawn_ = now;
}

void Progress::end_case(const PlannedCase& planned, bool failed) {
  ++done_;
  failed_ += failed ? 1 : 0;
  done_cost_ += cost_of(planned);
}

void Progress::hide() {
  if (visible_) std::fputs("\r\033[K", stderr);
  visible_ = false;
}

}  // namespace opgauge
