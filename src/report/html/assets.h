#pragma once

#include <string_view>

namespace opgauge {

// The text of a file in html/assets, which the build embeds.
std::string_view asset(std::string_view name);

}  // namespace opgauge
