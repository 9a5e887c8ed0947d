#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "base/files.h"

namespace opgauge {

// This writes a NumPy array file in row-major order. It throws UnusableError.
class NpyFile {
 public:
  // `type` is NumPy's letter: b, i, u, f or c.
  NpyFile(const std::filesystem::path& path, char type, size_t element_size,
          std::span<const int64_t> shape);

  // This writes packed elements at the row-major indexes. Several threads may call it at once.
  void write(std::span<const int64_t> indexes, const std::byte* elements) const;

 private:
  void write_at(int64_t offset, std::span<const std::byte> bytes) const;

  std::string path_;
  FileDescriptor file_;
  size_t element_size_;
  size_t header_size_;
};

}  // namespace opgauge
