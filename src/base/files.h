#pragma once

#include <filesystem>

#include "base/file_descriptor.h"

namespace opgauge {

// False, too, where the path cannot be looked at.
inline bool is_present(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// With its parents. Returns whether it is new; throws UnusableError.
bool make_folder(const std::filesystem::path& path);

// Keeps other writers out for as long as the result lives; throws UnusableError if one is there.
// Where a file system has no locks, writers are trusted.
FileDescriptor lock_folder(const std::filesystem::path& path);

// If it is there. Throws UnusableError if it stays.
void remove_file(const std::filesystem::path& path);

}  // namespace opgauge
