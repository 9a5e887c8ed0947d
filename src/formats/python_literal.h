#pragma once

#include <string_view>

#include "formats/node.h"

namespace opgauge {

// This parses tuples, lists, dicts, strings, numbers, None, True, False, float('inf') and bare
// words. Nothing is evaluated: anything else is a ParseError. Tuples become lists, and no text is
// None.
Node parse_python_literal(std::string_view text);

}  // namespace opgauge
