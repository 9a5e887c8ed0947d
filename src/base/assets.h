#pragma once

#include <map>
#include <string_view>

namespace opgauge {

// The build embeds the files of configs/operators, report/html/assets and python/scripts. The key
// is a file's name.
const std::map<std::string_view, std::string_view>& assets();

}  // namespace opgauge
