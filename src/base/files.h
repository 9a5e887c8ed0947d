#pragma once

#include <filesystem>
#include <utility>

#include <unistd.h>

namespace opgauge {

class FileDescriptor {
 public:
  explicit FileDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  FileDescriptor(FileDescriptor&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~FileDescriptor() {
    if (is_open()) close(descriptor_);
  }

  int get() const { return descriptor_; }
  bool is_open() const { return descriptor_ >= 0; }

 private:
  int descriptor_;
};

// A path that cannot be looked at is not present.
inline bool is_present(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// This resolves links. A path that leads nowhere stays as it is.
inline std::string real_path(const std::string& path) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::canonical(path, error);
  return error ? path : real.string();
}

// This also makes the parents. It returns whether the folder is new, and throws UnusableError.
bool make_folder(const std::filesystem::path& path);

// The lock keeps other writers out for as long as the result lives. This throws UnusableError if
// another writer is there. Where a file system has no locks, writers are trusted.
FileDescriptor lock_folder(const std::filesystem::path& path);

// A missing file is no error. This throws UnusableError if the file stays.
void remove_file(const std::filesystem::path& path);

}  // namespace opgauge
