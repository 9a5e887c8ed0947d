#include "base/text.h"

#include <fmt/ranges.h>
#include <fnmatch.h>
#include <utf8.h>

#include <algorithm>
#include <cctype>

#include "base/errors.h"

namespace opgauge {
namespace {

int depth_change(char c) {
  if (c == '(' || c == '[') return 1;
  return c == ')' || c == ']' ? -1 : 0;
}

std::string shell_word(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+=/.,:@%").find(char(c)) != std::string::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  return "'" + replace_all(word, "'", "'\\''") + "'";
}

}  // namespace

std::string_view trim(std::string_view text) {
  using namespace std::string_view_literals;
  for (size_t before = 0; !text.empty() && text.size() != before;) {
    before = text.size();
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    if (text.empty() || (is_ascii(text.front()) && is_ascii(text.back()))) break;
    for (const std::string_view space : {"\u00A0"sv, "\u3000"sv}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = lower(c);
  return result;
}

std::string plain_punctuation(std::string_view text) {
  static const auto kLookalikes = [] {
    std::vector<std::pair<std::string, std::string>> all = {
        {"、", ","}, {"【", "["}, {"】", "]"}, {"−", "-"},  {"–", "-"},      {"…", ".."},
        {"‘", "'"},  {"’", "'"},  {"“", "\""}, {"”", "\""}, {"\u3000", " "}, {"\u00A0", " "}};
    // U+FF01 to U+FF5E are the full-width forms of ASCII, in its order.
    for (int i = 1; i <= '~' - ' '; ++i) {
      all.emplace_back(std::string{'\xEF', char(0xBC + i / 64), char(0x80 + i % 64)},
                       std::string(1, char(' ' + i)));
    }
    return all;
  }();
  std::string result(trim(text));
  if (std::ranges::all_of(result, is_ascii)) return result;
  for (const auto& [wide, plain] : kLookalikes) {
    result = replace_all(std::move(result), wide, plain);
  }
  return result;
}

std::string join_some(std::vector<std::string> parts, size_t most) {
  if (parts.size() > most + 1) {
    parts[most] = "and " + std::to_string(parts.size() - most) + " more";
    parts.resize(most + 1);
  }
  return join(parts, ", ");
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  size_t at = text.find(from);
  if (at == std::string::npos) return text;
  std::string result;
  size_t done = 0;
  for (; at != std::string::npos; at = text.find(from, done)) {
    result.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  return result.append(text, done);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  int depth = 0;
  size_t start = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    depth += depth_change(text[i]);
    if (depth == 0 && std::ranges::count(separators, text[i]) > 0) {
      parts.emplace_back(trim(text.substr(start, i - start)));
      start = i + 1;
    }
  }
  parts.emplace_back(trim(text.substr(start)));
  return parts;
}

int bracket_depth(std::string_view text) {
  int depth = 0;
  for (const char c : text) depth += depth_change(c);
  return depth;
}

std::optional<std::string_view> unwrap(std::string_view text) {
  text = trim(text);
  const bool square = text.starts_with('[') && text.ends_with(']');
  if (!square && !(text.starts_with('(') && text.ends_with(')'))) return std::nullopt;
  const std::string_view inside = text.substr(1, text.size() - 2);
  int depth = 0;
  for (const char c : inside) {
    depth += depth_change(c);
    if (depth < 0) return std::nullopt;
  }
  return depth == 0 ? std::optional(trim(inside)) : std::nullopt;
}

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> items = split(unwrap(text).value_or(text), ",");
  if (items.back().empty()) items.pop_back();
  return items;
}

CallSyntax parse_call(std::string_view text) {
  const size_t open = text.find('(');
  if (open == std::string_view::npos) return {lower(trim(text)), {}, {}};
  const size_t close = text.rfind(')');
  if (close == std::string_view::npos || close < open) {
    throw ParseError(quote(text) + " lacks a closing bracket");
  }
  return {lower(trim(text.substr(0, open))),
          std::string(trim(text.substr(open + 1, close - open - 1))),
          std::string(trim(text.substr(close + 1)))};
}

bool matches_glob(const std::string& glob, const std::string& text) {
  return fnmatch(glob.c_str(), text.c_str(), FNM_CASEFOLD) == 0;
}

std::string valid_utf8(std::string_view text, std::string_view replacement) {
  std::string result;
  for (size_t bad = utf8::find_invalid(text); bad != std::string_view::npos;
       bad = utf8::find_invalid(text)) {
    result.append(text.substr(0, bad)).append(replacement);
    text.remove_prefix(bad + 1);
  }
  return result.append(text);
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
    return std::string(text);
  }
  std::u32string characters = utf8::utf8to32(valid_utf8(text, "?"));
  const auto is_control = [](char32_t c) { return c < U' ' || (c >= 0x7F && c < 0xA0); };
  std::ranges::replace_if(characters, is_control, U' ');
  return utf8::utf32to8(characters);
}

std::string quote(std::string_view text) {
  constexpr size_t kLongest = 80;
  return "'" + printable(text.substr(0, kLongest)) + (text.size() > kLongest ? "...'" : "'");
}

std::string shell_command(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::ranges::transform(words, quoted.begin(), shell_word);
  return join(quoted, " ");
}

std::vector<std::string> shell_words(std::string_view command) {
  std::vector<std::string> words(1);
  bool is_quoted = false;
  for (size_t i = 0; i < command.size(); ++i) {
    if (command[i] == '\'') {
      is_quoted = !is_quoted;
    } else if (command[i] == ' ' && !is_quoted) {
      words.emplace_back();
    } else {
      if (command[i] == '\\' && !is_quoted && i + 1 < command.size()) ++i;
      words.back() += command[i];
    }
  }
  return words;
}

std::string safe_name(std::string_view text, size_t longest) {
  std::string name(text.substr(0, longest));
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; }, '_');
  return name;
}

}  // namespace opgauge
