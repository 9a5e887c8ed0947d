#pragma once

#include <nlohmann/json.hpp>

namespace opgauge {

// An object keeps its keys in the order in which they were added.
using Json = nlohmann::ordered_json;

}  // namespace opgauge
