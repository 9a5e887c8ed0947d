#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

inline constexpr std::string_view kReplacementCharacter = "\uFFFD";

inline bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

// Of ASCII spaces, and of the no-break and full-width ones.
std::string_view trim(std::string_view text);
inline char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
std::string lower(std::string_view text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

// Trimmed, and with ASCII for the punctuation of Chinese input methods and word processors.
std::string plain_punctuation(std::string_view text);

// Splits at each of `separators` that stands outside brackets, and trims the parts.
std::vector<std::string> split(std::string_view text, std::string_view separators);

// Opening brackets minus closing ones.
int bracket_depth(std::string_view text);

// The inside of "[...]" or "(...)", when one pair encloses the whole text.
std::optional<std::string_view> unwrap(std::string_view text);

// The items of "a, b" or "[a, b]".
std::vector<std::string> split_list(std::string_view text);

// "name(arguments)rest", with the name in lower case. Plain "name" has no arguments.
struct CallSyntax {
  std::string name;
  std::string arguments;
  std::string rest;
};
CallSyntax parse_call(std::string_view text);

// A shell pattern, against the whole text, in any letter case.
bool matches_glob(const std::string& glob, const std::string& text);

// With `replacement` for each byte that is not part of a UTF-8 character.
std::string valid_utf8(std::string_view text, std::string_view replacement = kReplacementCharacter);

// One line of valid UTF-8 with no control characters: safe in a terminal, a cell or JSON.
std::string printable(std::string_view text);

// User text for a message: printable, shortened, and in single quotes.
std::string quote(std::string_view text);

// The first `longest` bytes, with _ for all but letters, digits, points and hyphens.
std::string safe_name(std::string_view text, size_t longest);

// Words that a POSIX shell reads back unchanged.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace opgauge
