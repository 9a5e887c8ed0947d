#include "formats/encoding.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>

#include "base/files.h"
#include "base/names.h"
#include "base/numbers.h"
#include "base/text.h"

namespace opgauge {
namespace {

using namespace std::string_view_literals;
using Converter = std::unique_ptr<void, int (*)(iconv_t)>;

// The marks of UTF-32 come first, since one of them starts as a mark of UTF-16 does.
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

std::string read_bytes(const std::string& path, size_t max_bytes) {
  const Place place{source_name(path)};
  const FileDescriptor file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY));
  if (!file.is_open()) throw InputError(place, std::string("cannot open: ") + std::strerror(errno));
  std::string bytes;
  std::array<char, 1 << 16> buffer;
  while (const ssize_t count = read(file.get(), buffer.data(), buffer.size())) {
    if (count < 0) throw InputError(place, std::string("cannot read: ") + std::strerror(errno));
    bytes.append(buffer.data(), count);
    if (bytes.size() > max_bytes) {
      throw InputError(place, "the file is over the limit of " + format_bytes(double(max_bytes)));
    }
  }
  return bytes;
}

std::string source_name(const std::string& path) {
  return path == "-" ? "standard input" : printable(path);
}

std::string read_text_file(const std::string& path, size_t max_bytes, const Encoding& encoding) {
  const Place place{source_name(path)};
  std::string bytes = read_bytes(path, max_bytes);
  if (bytes.starts_with("PK\x03\x04")) {
    throw InputError(place, "this is a workbook or an archive; save it as CSV");
  }
  std::string text = parse_at(place, [&] { return encoding.decode(std::move(bytes)); });
  if (text.find('\0') != std::string::npos) {
    throw InputError(place,
                     "this is not text: it holds a zero byte; if it is UTF-16 with no byte-order "
                     "mark, give --encoding utf-16le or utf-16be");
  }
  // Files that were joined have a byte-order mark in the middle too.
  text = replace_all(std::move(text), "\uFEFF", "");
  return replace_all(replace_all(std::move(text), "\r\n", "\n"), "\r", "\n");
}

}  // namespace opgauge
