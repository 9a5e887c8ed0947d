#include "base/status_line.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>

#include "base/log.h"
#include "base/terminal.h"

namespace opgauge {

StatusLine::StatusLine() : is_enabled_(isatty(STDERR_FILENO) != 0 && !is_info_silenced()) {}

void StatusLine::show(const std::string& text) {
  if (!is_enabled_) return;
  const size_t width = terminal_width(STDERR_FILENO);
  std::fputs(("\r\033[K" + text.substr(0, (width == kUnlimitedWidth ? 80 : width) - 1)).c_str(),
             stderr);
  is_visible_ = true;
}

void StatusLine::hide() {
  if (is_visible_) std::fputs("\r\033[K", stderr);
  is_visible_ = false;
}

std::string time_left_text(double seconds) {
  const auto left = static_cast<int64_t>(seconds + 1);
  return fmt::format("{}:{:02} left", left / 60, left % 60);
}

}  // namespace opgauge
