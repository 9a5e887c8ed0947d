#pragma once

#include <algorithm>

#include "formula/step_writer.h"
#include "formula/tokens.h"

namespace opgauge {

// This reads one expression, and gives the step of its value. It throws FormulaError.
size_t parse_expression(TokenReader& tokens, StepWriter& writer, const FormulaNames& names,
                        const Variables& variables);

// Such a name is `pi`, `True` or the like.
bool is_a_constant(std::string_view name);

inline bool has(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::count(names, name) > 0;
}

}  // namespace opgauge
