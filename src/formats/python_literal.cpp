#include "formats/python_literal.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/errors.h"
#include "base/text.h"

namespace opgauge {
namespace {

constexpr size_t kLongestLiteral = 64 << 10;

bool is_word_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || byte >= 0x80 || c == '_' || c == '.' || c == '+' || c == '-';
}

Node text_node(std::string text) { return {.kind = Node::Kind::kText, .text = std::move(text)}; }

class LiteralParser {
 public:
  explicit LiteralParser(std::string_view text) : rest_(text) {}

  // This reads up to `closer`, where '\0' is the end. Only in square brackets is a lone item a
  // list.
  Node read_items(char closer, int depth) {
    Node list{Node::Kind::kList};
    bool has_comma = false;
    while (!take(closer)) {
      list.items.push_back(read_value(depth));
      if (take(closer)) break;
      expect(',');
      has_comma = true;
    }
    if (list.items.size() == 1 && !has_comma && closer != ']') return std::move(list.items.front());
    return list;
  }

 private:
  bool take(char c) {
    rest_ = trim(rest_);
    if (c == '\0') return rest_.empty();
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void expect(char c) {
    if (!take(c)) throw unexpected();
  }

  ParseError unexpected() const {
    if (rest_.empty()) return ParseError{"it ends too soon; a bracket may be missing"};
    const bool is_operation = rest_.find_first_of("*/+-%^(") == 0;
    return ParseError{fmt::format("cannot read from {}{}", quote(rest_),
                                  is_operation ? "; cells are not evaluated" : "")};
  }

  Node read_value(int depth) {
    if (depth > kMaxNesting) {
      throw ParseError(fmt::format("it is nested over {} levels deep", kMaxNesting));
    }
    if (take('(')) return read_items(')', depth + 1);
    if (take('[')) return read_items(']', depth + 1);
    if (take('{')) return read_dict(depth + 1);
    if (take('\'')) return read_string('\'');
    if (take('"')) return read_string('"');
    if (take('-')) return negated(read_value(depth + 1));
    return read_word(depth);
  }

  static Node negated(const Node& node) {
    const std::string& text = node.as_text();
    return text_node(text.starts_with('-') ? text.substr(1) : fmt::format("-{}", text));
  }

  Node read_dict(int depth) {
    Node dict{Node::Kind::kMap};
    while (!take('}')) {
      dict.items.push_back(read_value(depth));
      expect(':');
      dict.items.push_back(read_value(depth));
      if (take('}')) break;
      expect(',');
    }
    return dict;
  }

  // No string that matters holds an escape, so a backslash stays unless it shields a quote or
  // another backslash.
  Node read_string(char mark) {
    std::string text;
    for (size_t i = 0; i < rest_.size(); ++i) {
      if (rest_[i] == mark) {
        rest_.remove_prefix(i + 1);
        return text_node(std::move(text));
      }
      if (rest_[i] == '\\' && rest_.substr(i + 1, 1).find_first_of("\\'\"") == 0) ++i;
      text += rest_[i];
    }
    throw ParseError("a string is never closed");
  }

  Node read_word(int depth) {
    const std::string_view word =
        rest_.substr(0, std::ranges::find_if_not(rest_, is_word_character) - rest_.begin());
    if (word.empty()) throw unexpected();
    rest_.remove_prefix(word.size());
    if (word == "float" && take('(')) return text_node(read_items(')', depth + 1).as_text());
    // Python refuses these too, and they are what a decimal or thousands comma leaves behind.
    if (word.size() > 1 && word.front() == '0' &&
        word.find_first_not_of("0123456789") == std::string_view::npos) {
      throw ParseError(fmt::format("{} starts with 0; write numbers without commas", quote(word)));
    }
    return lower(word) == "none" ? Node{} : text_node(std::string(word));
  }

  std::string_view rest_;
};

}  // namespace

Node parse_python_literal(std::string_view text) {
  if (text.size() > kLongestLiteral) throw ParseError("it is over the limit of 64 KiB");
  const std::string plain = plain_punctuation(text);
  return plain.empty() ? Node{} : LiteralParser(plain).read_items('\0', 0);
}

}  // namespace opgauge
