#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "base/file_descriptor.h"
#include "tensor/shape.h"

namespace opgauge {

// A NumPy array file, in row-major order. Throws UnusableError.
class NpyFile {
 public:
  // `type` is NumPy's letter: b, i, u, f or c.
  NpyFile(const std::filesystem::path& path, char type, size_t element_size, const Shape& shape);

  // Writes packed elements at the given row-major indexes. Safe from several threads.
  void write(std::span<const int64_t> indexes, const std::byte* elements) const;

 private:
  void write_at(int64_t offset, std::span<const std::byte> bytes) const;

  std::string path_;
  FileDescriptor file_;
  size_t element_size_;
  size_t header_size_;
};

}  // namespace opgauge
