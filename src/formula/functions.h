#pragma once

#include <span>
#include <string_view>

namespace opgauge {

// A Function takes keywords, as NumPy's functions of whole tensors do. Its body is a formula of its
// parameters.
struct Function {
  std::string_view name;
  // Each reads NAME or NAME=DEFAULT. *NAME takes a tuple, or the items of one.
  std::string_view parameters;
  std::string_view body;
};

std::span<const Function> keyword_functions();
const Function* find_function(std::string_view name);

}  // namespace opgauge
