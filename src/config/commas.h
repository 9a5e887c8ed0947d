#pragma once

#include <string>

#include "config/keys.h"

namespace opgauge {

// In a file, a comma between digits may separate values, or be a decimal or thousands mark. Gives
// the text with decimal commas made points if `has_decimal_commas`, and throws ParseError where it
// could be read two ways. A comma with a space after it always separates.
std::string settle_commas(const Key& key, std::string text, bool has_decimal_commas);

}  // namespace opgauge
