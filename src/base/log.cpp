#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <unistd.h>

#include "base/terminal.h"
#include "base/text.h"

namespace opgauge {
namespace {

bool is_quiet = false;

void log(spdlog::level::level_enum level, std::string_view message) {
  static spdlog::logger logger("opgauge", std::make_shared<spdlog::sinks::stderr_color_sink_st>());
  logger.set_pattern(level == spdlog::level::info ? "%v" : "%n: %^%l%$: %v");
  logger.log(level, message);
}

}  // namespace

void silence_info() { is_quiet = true; }
bool is_info_silenced() { return is_quiet; }

void log_info(std::string_view message) {
  log_unwrapped(wrap_text(message, terminal_width(STDERR_FILENO)));
}
void log_unwrapped(std::string_view message) {
  if (!is_quiet) log(spdlog::level::info, trim(message));
}
void log_warning(std::string_view message) { log(spdlog::level::warn, message); }
void log_error(std::string_view message) { log(spdlog::level::err, message); }

}  // namespace opgauge
