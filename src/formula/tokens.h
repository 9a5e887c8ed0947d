#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace opgauge {

struct Token {
  enum class Type : uint8_t { kName, kNumber, kString, kSymbol, kEndOfLine, kEnd };
  Type type;
  // The text lies in the formula. A string has its quotes.
  std::string_view text;
  size_t offset;
};

// A line ends at a semicolon, or at a line break outside brackets. The last token is kEnd. This
// throws FormulaError.
std::vector<Token> tokenize(std::string_view text);

bool is_identifier(std::string_view text);

// This tells whether the text starts as a hexadecimal number does.
bool is_hexadecimal(std::string_view text);

}  // namespace opgauge
