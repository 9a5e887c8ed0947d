#pragma once

#include <string_view>

// Messages for the user. All go to standard error: standard output carries only the results.
namespace opgauge {

void log_info(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

}  // namespace opgauge
