#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

inline constexpr std::string_view kReplacementCharacter = "\uFFFD";

inline bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

// This trims ASCII spaces, no-break spaces and full-width spaces.
std::string_view trim(std::string_view text);
inline char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
std::string lower(std::string_view text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
// The result reads "a, b, and 3 more".
std::string join_some(std::vector<std::string> parts, size_t most);

// This trims the text, and makes ASCII of the punctuation of Chinese input and word processors.
std::string plain_punctuation(std::string_view text);

// This splits at each of `separators` that stands outside brackets, and trims the parts.
std::vector<std::string> split(std::string_view text, std::string_view separators);

// The depth is the number of opening brackets minus the number of closing brackets.
int bracket_depth(std::string_view text);

// This gives the inside of "[...]" or "(...)", when one pair encloses the whole text.
std::optional<std::string_view> unwrap(std::string_view text);

// A list reads "a, b" or "[a, b]".
std::vector<std::string> split_list(std::string_view text);

// A call reads "name(arguments)rest" or plain "name". The name is put in lower case.
struct CallSyntax {
  std::string name;
  std::string arguments;
  std::string rest;
};
CallSyntax parse_call(std::string_view text);

// The shell pattern must match the whole text, in any letter case.
bool matches_glob(const std::string& glob, const std::string& text);

// `replacement` stands in for each byte that is not part of a UTF-8 character.
std::string valid_utf8(std::string_view text, std::string_view replacement = kReplacementCharacter);

// The result is one line of UTF-8 with no control characters, safe in a terminal, a cell or JSON.
std::string printable(std::string_view text);

// User text goes into a message printable, shortened, and in single quotes.
std::string quote(std::string_view text);

// This keeps `longest` bytes, with _ for all but letters, digits, points and hyphens.
std::string safe_name(std::string_view text, size_t longest);

// A POSIX shell reads the words back unchanged.
std::string shell_command(const std::vector<std::string>& words);

// This reads back what shell_command() wrote, and no other syntax of the shell.
std::vector<std::string> shell_words(std::string_view command);

// The result reads "1 case" or "2 cases".
inline std::string counted(int64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace opgauge
