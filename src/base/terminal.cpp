#include "base/terminal.h"

#include <sys/ioctl.h>
#include <utf8.h>

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <cwchar>

#include "base/text.h"

namespace opgauge {
namespace {

// The result counts the bytes of the longest start that fits. It has one character at least.
size_t bytes_that_fit(std::string_view text, size_t width) {
  size_t bytes = 0;
  for (size_t used = 0; bytes < text.size();) {
    size_t next = bytes + 1;
    // The later bytes of a character start with the bits 10.
    while (next < text.size() && (static_cast<unsigned char>(text[next]) >> 6) == 2) ++next;
    used += display_width(text.substr(bytes, next - bytes));
    if (used > width && bytes > 0) break;
    bytes = next;
  }
  return bytes;
}

std::string_view take_line(std::string_view& text, size_t bytes) {
  const std::string_view line = text.substr(0, bytes);
  text.remove_prefix(std::min(text.find_first_not_of(' ', line.size()), text.size()));
  return line.substr(0, line.find_last_not_of(' ') + 1);
}

}  // namespace

size_t terminal_width(int descriptor) {
  const char* stated = std::getenv("COLUMNS");
  if (const int64_t columns = stated ? std::strtol(stated, nullptr, 10) : 0; columns > 0)
    return columns;
  winsize size{};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col
                                                                      : kUnlimitedWidth;
}

size_t display_width(std::string_view text) {
  if (std::ranges::all_of(text, is_ascii)) return text.size();
  // wcwidth knows only ASCII in the "C" locale, and the user's locale may be that one.
  static const locale_t utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const std::u32string code_points = utf8::utf8to32(valid_utf8(text));
  const locale_t earlier = uselocale(utf8_locale);
  size_t width = 0;
  for (const char32_t code_point : code_points) {
    const int columns = wcwidth(static_cast<wchar_t>(code_point));
    width += columns < 0 ? 1 : columns;
  }
  uselocale(earlier);
  return width;
}

std::vector<std::string> wrap_cell(std::string_view text, size_t width) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    size_t bytes = bytes_that_fit(text, width);
    if (bytes < text.size() && text[bytes] != ' ') {
      for (const char* joints : {" ", "/,", "_"}) {
        const size_t joint = text.find_last_of(joints, bytes - 1);
        if (joint == std::string_view::npos) continue;
        bytes = joint + 1;
        break;
      }
    }
    lines.emplace_back(take_line(text, bytes));
  }
  return lines;
}

std::string wrap_text(std::string_view text, size_t width) {
  std::string wrapped;
  while (!text.empty()) {
    std::string_view rest = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(rest.size() + 1, text.size()));
    const size_t margin = std::min(rest.find_first_not_of(' '), rest.size());
    rest.remove_prefix(margin);
    if (rest.empty()) wrapped += '\n';
    for (size_t indent = margin; !rest.empty(); indent = margin + 2) {
      size_t bytes = bytes_that_fit(rest, width - std::min(width, indent));
      if (bytes < rest.size()) bytes = std::min(rest.rfind(' ', bytes), rest.find(' ', bytes));
      wrapped.append(indent, ' ').append(take_line(rest, bytes)) += '\n';
    }
  }
  return wrapped;
}

}  // namespace opgauge
