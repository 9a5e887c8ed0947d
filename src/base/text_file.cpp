#include "base/text_file.h"

#include <fcntl.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <optional>
#include <vector>

#include "base/errors.h"
#include "base/file_descriptor.h"
#include "base/numbers.h"
#include "base/text.h"

namespace opgauge {
namespace {

std::optional<std::string> to_utf8(std::string bytes, const char* encoding) {
  const auto is_ascii = [](unsigned char c) { return c < 0x80; };
  if (std::string_view(encoding) == "UTF-8" && std::ranges::all_of(bytes, is_ascii)) return bytes;
  iconv_t handle = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(handle) == -1) return std::nullopt;
  const std::unique_ptr<void, int (*)(iconv_t)> converter(handle, iconv_close);
  std::string text(3 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  size_t unread = bytes.size();
  size_t room = text.size();
  if (iconv(handle, &from, &unread, &to, &room) == static_cast<size_t>(-1)) return std::nullopt;
  text.resize(text.size() - room);
  return text;
}

std::vector<const char*> likely_encodings(const std::string& bytes) {
  if (bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[1] == 0)) return {"UTF-16LE"};
  if (bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0')) return {"UTF-16BE"};
  return {"UTF-8", "GB18030", "WINDOWS-1252"};
}

}  // namespace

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

std::string read_text_file(const std::string& path, size_t max_bytes) {
  const std::string bytes = read_bytes(path, max_bytes);
  if (bytes.starts_with("PK\x03\x04")) {
    throw InputError({source_name(path)}, "this is a workbook or an archive; save it as CSV");
  }
  for (const char* encoding : likely_encodings(bytes)) {
    std::optional<std::string> text = to_utf8(bytes, encoding);
    if (!text || text->find('\0') != std::string::npos) continue;
    // Files that were joined have a byte-order mark in the middle too.
    text = replace_all(std::move(*text), "\uFEFF", "");
    return replace_all(replace_all(std::move(*text), "\r\n", "\n"), "\r", "\n");
  }
  throw InputError({source_name(path)}, "this is not text in UTF-8, UTF-16, GBK or Windows-1252");
}

}  // namespace opgauge
