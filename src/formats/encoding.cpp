#include "formats/encoding.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include "base/names.h"
#include "base/text.h"

namespace opgauge {
namespace {

using namespace std::string_view_literals;
using Converter = std::unique_ptr<void, int (*)(iconv_t)>;

// UTF-32's come first, since one of them starts as UTF-16's does.
constexpr std::array kByteOrderMarks = {
    std::pair{"\xFF\xFE\0\0"sv, "UTF-32LE"}, std::pair{"\0\0\xFE\xFF"sv, "UTF-32BE"},
    std::pair{"\xFF\xFE"sv, "UTF-16LE"}, std::pair{"\xFE\xFF"sv, "UTF-16BE"},
    std::pair{"\xEF\xBB\xBF"sv, ""}};

Converter open_converter(const std::string& name) {
  // To iconv, no name means the locale's, and a slash starts options such as //IGNORE.
  if (!name.empty() && name.find('/') == std::string::npos) {
    iconv_t handle = iconv_open("UTF-8", name.c_str());
    if (reinterpret_cast<intptr_t>(handle) != -1) return {handle, iconv_close};
  }
  throw ParseError(fmt::format(
      "unknown encoding {}; 'iconv -l' lists them, among them gbk and windows-1252", quote(name)));
}

// Stepping over less than this would garble the rest of the file.
size_t bytes_per_unit(const std::string& name) {
  const std::string folded = fold_name(name);
  if (folded.starts_with("utf32")) return 4;
  return folded.starts_with("utf16") ? 2 : 1;
}

std::string convert_to_utf8(std::string bytes, const std::string& name) {
  const Converter converter = open_converter(name);
  std::string text;
  std::array<char, 1 << 16> buffer;
  char* from = bytes.data();
  size_t unread = bytes.size();
  for (bool is_last = false; !is_last;) {
    // The last call has no input, and gives any letter that was held back for an accent.
    is_last = unread == 0;
    char* to = buffer.data();
    size_t room = buffer.size();
    const size_t result = iconv(converter.get(), is_last ? nullptr : &from, &unread, &to, &room);
    const bool is_stuck = result == SIZE_MAX && errno != E2BIG;
    text.append(buffer.data(), to);
    if (!is_stuck) continue;
    text += kReplacementCharacter;
    const size_t skipped = std::min(bytes_per_unit(name), unread);
    from += skipped;
    unread -= skipped;
  }
  return text;
}

}  // namespace

Encoding::Encoding(std::string name) : name_(std::move(name)) { open_converter(name_); }

std::string Encoding::decode(std::string bytes) const {
  const auto* mark = std::ranges::find_if(
      kByteOrderMarks, [&](const auto& known) { return bytes.starts_with(known.first); });
  const std::string name = mark != kByteOrderMarks.end() ? mark->second : name_;
  return name.empty() ? std::move(bytes) : convert_to_utf8(std::move(bytes), name);
}

bool is_decoded(std::string_view text) {
  return std::ranges::all_of(text, is_ascii) ||
         valid_utf8(text).find(kReplacementCharacter) == std::string::npos;
}

void require_decoded(std::string_view text, const Place& place) {
  if (is_decoded(text)) return;
  throw InputError(
      place, fmt::format("{} has bytes that cannot be decoded; {}", quote(text), kEncodingAdvice));
}

std::string ascii_part(std::string text) {
  std::erase_if(text, [](char c) { return !is_ascii(c); });
  return text;
}

}  // namespace opgauge
