#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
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

// A TokenReader hands out tokens in order. Its methods throw FormulaError.
class TokenReader {
 public:
  explicit TokenReader(std::string_view text);

  // A negative count looks back.
  const Token& peek(ptrdiff_t ahead = 0) const;
  void skip(ptrdiff_t count = 1) { next_ += count; }
  // This takes the next token if it has this text.
  bool take(std::string_view text);
  void require(std::string_view text);
  [[noreturn]] void expected(const std::string& what) const;

 private:
  std::vector<Token> tokens_;
  ptrdiff_t next_ = 0;
};

// A line ends at a semicolon, or at a line break outside brackets. The last token is kEnd. This
// throws FormulaError.
std::vector<Token> tokenize(std::string_view text);

bool is_identifier(std::string_view text);

// This tells whether the text starts as a hexadecimal number does.
bool is_hexadecimal(std::string_view text);

}  // namespace opgauge
