#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

struct CToken {
  std::string text;
  int line;
};

// This token stands for an #if, #else or #endif, whose condition is not evaluated.
inline constexpr std::string_view kCondition = "#";

// This drops comments, directives, and what is under `#if 0`. A literal is one token.
std::vector<CToken> c_tokens(std::string_view text);

}  // namespace opgauge
