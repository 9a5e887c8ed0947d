#pragma once

#include <string_view>

// All messages for the user go to standard error, since standard output carries only results.
namespace opgauge {

// After this call, log_info() prints nothing.
void silence_info();
bool is_info_silenced();

void log_info(std::string_view message);
// This is for information whose commands must stay on one line.
void log_unwrapped(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

}  // namespace opgauge
