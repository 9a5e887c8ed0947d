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
  // Written under a temporary name: whatever is at `path` stays whole until publish(). The file
  // may still be added to after that. If it is never published, it is removed.
  static OutputFile draft(const std::filesystem::path& path);
  static OutputFile standard_output();

  OutputFile(OutputFile&&) = default;
  ~OutputFile();

  // A file of ours gets all of the text or none of it.
  void write(std::string_view text);
  void publish();

  bool is_terminal() const;

 private:
  OutputFile(FileDescriptor file, std::string name, std::string draft_name);

  FileDescriptor file_;
  std::string name_;
  std::string draft_name_;
  bool is_ours_;
  off_t written_ = 0;
};

}  // namespace opgauge
