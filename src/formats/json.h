#pragma once

#include <nlohmann/json.hpp>

namespace opgauge {

// Keeps its keys in the order of writing.
using Json = nlohmann::ordered_json;

}  // namespace opgauge
