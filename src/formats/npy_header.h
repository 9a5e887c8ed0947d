#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace opgauge {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

// The header of a NumPy array file says how to read the bytes after it.
struct NpyHeader {
  // This is NumPy's letter: b, i, u, f, c, or V for bytes of a type that NumPy lacks.
  char type = 0;
  size_t element_size = 0;
  bool is_big_endian = false;
  bool is_column_major = false;
  std::vector<int64_t> shape{};
  size_t header_size = 0;
};

// This reads versions 1 to 3 from the start of the file. It throws ParseError, also for an array of
// objects, which is a pickle.
NpyHeader parse_npy_header(std::string_view file);

}  // namespace opgauge
