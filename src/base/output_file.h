#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/files.h"

namespace opgauge {

// This output is unbuffered, so no error goes unseen. A failure throws UnusableError, and a closed
// pipe throws Interrupted.
class OutputFile {
 public:
  // A draft has a temporary name, so the file at `path` stays whole until publish(). Writing may go
  // on after that. A draft that is never published is removed.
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
