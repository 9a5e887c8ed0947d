#include "formula/tokens.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/text.h"
#include "formula/formula.h"

namespace opgauge {
namespace {

bool is_letter(char c) { return c == '_' || (lower(c) >= 'a' && lower(c) <= 'z'); }
bool is_in_name(char c) { return is_letter(c) || is_digit(c); }

// A number runs on over letters and points, so that the parser sees all of `2x` or `1.5f`.
size_t word_length(std::string_view text, bool is_number) {
  size_t length = 0;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const bool is_exponent_sign = is_number && (c == '-' || c == '+') &&
                                  lower(text[length - 1]) == (is_hexadecimal(text) ? 'p' : 'e');
    if (!is_in_name(c) && (!is_number || c != '.') && !is_exponent_sign) break;
  }
  return length;
}

Token next_token(std::string_view text, size_t offset) {
  using enum Token::Type;
  constexpr std::array<std::string_view, 8> kPairs = {"**", "//", "<<", ">>",
                                                      "<=", ">=", "==", "!="};
  const auto token = [&](Token::Type type, size_t length) {
    return Token{type, text.substr(0, length), offset};
  };
  const char c = text.front();
  if (is_letter(c)) return token(kName, word_length(text, false));
  if (is_digit(c) || (c == '.' && text.size() > 1 && is_digit(text[1])))
    return token(kNumber, word_length(text, true));
  if (c == '\n' || c == ';') return token(kEndOfLine, 1);
  if (c == '\'' || c == '"') {
    const size_t end = text.find_first_of(std::string{c, '\n'}, 1);
    if (end == std::string_view::npos || text[end] != c)
      throw FormulaError(offset, "this string has no closing quote");
    return token(kString, end + 1);
  }
  if (std::ranges::count(kPairs, text.substr(0, 2)) > 0) return token(kSymbol, 2);
  if (text.starts_with("&&") || text.starts_with("||") || c == '!')
    throw FormulaError(offset, "write 'and', 'or' and 'not', as in Python");
  if (c == '?') throw FormulaError(offset, "write a choice as where(condition, a, b)");
  if (text.starts_with("...")) return token(kSymbol, 3);
  if (std::string_view("+-*/%@&|^~<>=()[],:.").find(c) != std::string_view::npos)
    return token(kSymbol, 1);
  const size_t length = is_ascii(c) ? 1 : std::ranges::find_if(text, is_ascii) - text.begin();
  throw FormulaError(offset, "a formula cannot hold " + quote(text.substr(0, length)) +
                                 (is_ascii(c) ? "" : "; use ASCII characters"));
}

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  int open_parentheses = 0;
  for (size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (c == '#') {
      at = text.find('\n', at);
    } else if (c == ' ' || c == '\t' || c == '\r' || (c == '\n' && open_parentheses > 0)) {
      ++at;
    } else {
      open_parentheses += bracket_depth({&c, 1});
      at += tokens.emplace_back(next_token(text.substr(at), at)).text.size();
    }
  }
  tokens.push_back({Token::Type::kEnd, "", text.size()});
  return tokens;
}

TokenReader::TokenReader(std::string_view text) : tokens_(tokenize(text)) {}

const Token& TokenReader::peek(ptrdiff_t ahead) const {
  return tokens_[std::clamp<ptrdiff_t>(next_ + ahead, 0, std::ssize(tokens_) - 1)];
}

bool TokenReader::take(std::string_view text) {
  if (peek().text != text) return false;
  skip();
  return true;
}

void TokenReader::require(std::string_view text) {
  if (!take(text)) expected(quote(text));
}

void TokenReader::expected(const std::string& what) const {
  const bool has_ended = peek().type >= Token::Type::kEndOfLine;
  throw FormulaError(peek().offset, "expected " + what + ", but found " +
                                        (has_ended ? "the end of the line" : quote(peek().text)));
}

bool is_hexadecimal(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

bool is_identifier(std::string_view text) {
  return !text.empty() && is_letter(text.front()) && std::ranges::all_of(text, is_in_name);
}

}  // namespace opgauge
