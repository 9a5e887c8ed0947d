#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/file_descriptor.h"

namespace opgauge {

// Unbuffered output in which no error goes unseen. A failure throws UnusableError; a closed pipe
// throws Interrupted.
class OutputFile {
 public:
  static OutputFile create(const std::filesystem::path& path);
  static OutputFile standard_output();

  // A file that we created gets all of the text or none of it.
  void write(std::string_view text);

  bool is_terminal() const;

 private:
  OutputFile(FileDescriptor file, std::string name, bool is_ours);

  FileDescriptor file_;
  std::string name_;
  bool is_ours_;
  off_t written_ = 0;
};

// Leaves either the old contents or the new.
void replace_file(const std::filesystem::path& path, std::string_view text);

}  // namespace opgauge
