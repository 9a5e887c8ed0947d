#include "config/init/c_tokens.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace opgauge {
namespace {

bool is_in_word(char c) {
  return !is_ascii(c) || std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

// An apostrophe in the text of an #error has no partner, so the line's end also ends a literal.
size_t literal_length(std::string_view text) {
  size_t i = 1;
  while (i < text.size() && text[i] != text[0] && text[i] != '\n') i += text[i] == '\\' ? 2 : 1;
  return i < text.size() && text[i] == text[0] ? i + 1 : i;
}

size_t word_length(std::string_view text) {
  const auto continues_a_number = [&](size_t i) {
    const bool is_sign = text[i] == '+' || text[i] == '-';
    return text[i] == '.' || text[i] == '\'' || (is_sign && lower(text[i - 1]) == 'e');
  };
  size_t i = 1;
  while (i < text.size() && (is_in_word(text[i]) || (is_digit(text[0]) && continues_a_number(i))))
    ++i;
  return i;
}

// A backslash does not continue a line comment, since it may be the end of a character in GBK.
size_t token_length(std::string_view text) {
  if (text.starts_with("//")) return text.find('\n');
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size()) + 2;
  if (text.starts_with("\\\n") || text.starts_with("::")) return 2;
  if (text[0] == '"' || text[0] == '\'') return literal_length(text);
  return is_in_word(text[0]) ? word_length(text) : 1;
}

class CLexer {
 public:
  std::vector<CToken> read(std::string_view text) && {
    while (!text.empty()) {
      const std::string_view token = text.substr(0, token_length(text));
      text.remove_prefix(token.size());
      take(token);
      line_ += static_cast<int>(std::ranges::count(token, '\n'));
    }
    return std::move(tokens_);
  }

 private:
  void take(std::string_view token) {
    if (token == "\n" && !directive_.empty()) return end_directive();
    if (std::isspace(static_cast<unsigned char>(token[0])) != 0 || token == "\\\n" ||
        token.starts_with("//") || token.starts_with("/*")) {
      return;
    }
    if (token == "#" || !directive_.empty()) {
      directive_ += token;
    } else if (disabled_depth_ == 0) {
      tokens_.push_back({std::string(token), line_});
    }
  }

  void end_directive() {
    const bool opens = directive_.starts_with("#if");
    const bool turns = directive_.starts_with("#el");
    const bool closes = directive_.starts_with("#endif");
    if (disabled_depth_ > 0) {
      if (opens) ++disabled_depth_;
      if (closes || (turns && disabled_depth_ == 1)) --disabled_depth_;
    } else if (directive_ == "#if0") {
      disabled_depth_ = 1;
    } else if (opens || turns || closes) {
      tokens_.push_back({std::string(kCondition), line_});
    }
    directive_.clear();
  }

  std::vector<CToken> tokens_;
  // The directive that is being read is kept without its spaces.
  std::string directive_;
  int disabled_depth_ = 0;
  int line_ = 1;
};

}  // namespace

std::vector<CToken> c_tokens(std::string_view text) {
  // Text that was copied from a web page has these spaces.
  return CLexer().read(replace_all(replace_all(std::string(text), "\u00A0", " "), "\u3000", " "));
}

}  // namespace opgauge
