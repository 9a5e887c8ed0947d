#include "report/html/markup.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace opgauge {
namespace {

// True of nearly every cell, and far quicker to see than to escape.
bool is_plain(std::string_view text) {
  return std::ranges::all_of(text, [](char c) {
    return c >= ' ' && c <= '~' && c != '<' && c != '>' && c != '&' && c != '"' && c != '\\';
  });
}

std::string escape_line(std::string_view line) {
  std::string text = printable(line);
  // XML forbids the last two, though they are valid UTF-8.
  for (const auto& [from, to] : {std::pair{"&", "&amp;"},
                                 {"<", "&lt;"},
                                 {">", "&gt;"},
                                 {"\"", "&quot;"},
                                 {"\xEF\xBF\xBE", "?"},
                                 {"\xEF\xBF\xBF", "?"}}) {
    text = replace_all(std::move(text), from, to);
  }
  return text;
}

}  // namespace

std::string escape_markup(std::string_view text) {
  if (is_plain(text)) return std::string(text);
  std::string escaped;
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    escaped += escape_line(text.substr(0, end)) + '\n';
    text.remove_prefix(end + 1);
  }
  return escaped + escape_line(text);
}

std::string script_string(std::string_view text) {
  if (is_plain(text)) return std::string(1, '"').append(text) + '"';
  const std::string json =
      nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return replace_all(json, "<", "\\u003c");
}

}  // namespace opgauge
