#pragma once

#include <string>

#include "config/keys.h"

namespace opgauge {

// In a file, a comma between digits may separate values, or be a decimal or thousands mark. A comma
// with a space after it always separates. With `has_decimal_commas`, this turns decimal commas into
// points. It throws ParseError for text that could be read in two ways.
std::string settle_commas(const Key& key, std::string text, bool has_decimal_commas);

}  // namespace opgauge
