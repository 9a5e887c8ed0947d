#include "formats/npy_file.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>
#include <cstring>

#include "base/errors.h"

namespace opgauge {
namespace {

// Format 1.0 has a magic, a version, a 16-bit length, and a Python dict padded to 64 bytes.
std::string make_header(char type, size_t element_size, std::span<const int64_t> shape) {
  constexpr size_t kPreambleSize = 10;
  std::string sizes;
  for (const int64_t size : shape) sizes += fmt::format("{}, ", size);
  std::string dict = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                 element_size == 1 ? '|' : '<', type, element_size, sizes);
  dict.append(63 - (kPreambleSize + dict.size()) % 64, ' ').push_back('\n');
  const std::string version_and_length = {1, 0, char(dict.size() & 0xFF), char(dict.size() >> 8)};
  return "\x93NUMPY" + version_and_length + dict;
}

}  // namespace

NpyFile::NpyFile(const std::filesystem::path& path, char type, size_t element_size,
                 std::span<const int64_t> shape)
    : path_(path),
      file_(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)),
      element_size_(element_size) {
  if (!file_.is_open()) throw UnusableError("cannot write " + path_ + ": " + std::strerror(errno));
  const std::string header = make_header(type, element_size, shape);
  header_size_ = header.size();
  write_at(0, std::as_bytes(std::span(header)));
}

void NpyFile::write(std::span<const int64_t> indexes, const std::byte* elements) const {
  for (size_t first = 0, end = 1; first < indexes.size(); first = end++) {
    while (end < indexes.size() && indexes[end] == indexes[end - 1] + 1) ++end;
    write_at(static_cast<int64_t>(header_size_ + indexes[first] * element_size_),
             {elements + first * element_size_, (end - first) * element_size_});
  }
}

void NpyFile::write_at(int64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(file_.get(), bytes.data(), bytes.size(), offset);
    if (count < 0) throw UnusableError("cannot write " + path_ + ": " + std::strerror(errno));
    bytes = bytes.subspan(count);
    offset += count;
  }
}

}  // namespace opgauge
