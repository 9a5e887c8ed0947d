#pragma once

#include <filesystem>

namespace opgauge {

// False, too, where the path cannot be looked at.
inline bool is_present(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// With its parents. Returns whether it is new; throws UnusableError.
bool make_folder(const std::filesystem::path& path);

}  // namespace opgauge
