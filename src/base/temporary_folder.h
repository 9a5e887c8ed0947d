#pragma once

#include <filesystem>

namespace opgauge {

// This is a new private folder under TMPDIR, which is removed with all that it holds.
class TemporaryFolder {
 public:
  // This throws UnusableError.
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace opgauge
