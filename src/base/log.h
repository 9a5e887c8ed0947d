#pragma once

#include <string_view>

// All messages for the user go to standard error, since standard output carries only results.
namespace opgauge {

void log_info(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

}  // namespace opgauge
