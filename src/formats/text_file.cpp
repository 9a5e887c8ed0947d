#include "formats/text_file.h"

#include <fcntl.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/errors.h"
#include "base/file_descriptor.h"
#include "base/numbers.h"
#include "base/text.h"

namespace opgauge {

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
