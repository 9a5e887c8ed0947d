#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

namespace opgauge {

using Environment = std::map<std::string, std::string>;

// A child finds its end of the socket, and any shared file, at these descriptors.
inline constexpr int kChildSocket = 3;
inline constexpr int kChildSharedFile = 4;

struct ChildCommand {
  // The program is looked for on the PATH.
  std::string program;
  std::vector<std::string> words;
  // These variables are added to ours.
  Environment environment{};
  int shared_file = -1;
  // A debugger needs our standard input, and Ctrl-C.
  bool shares_the_terminal = false;
};

// A child cannot outlive the thread that starts it, and cannot write to our standard output.
class ChildProcess {
 public:
  // This throws UnusableError. A program that cannot be started exits with 127.
  explicit ChildProcess(ChildCommand command);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  FileDescriptor take_socket() { return std::move(socket_); }
  void send_signal(int signal) const;

  bool has_ended();
  bool ends_within(double seconds);
  bool has_succeeded() const { return status_ == 0; }
  // The child must have ended. The text reads "exited with 1" or "died of signal 11 (...)".
  std::string ending() const;

 private:
  pid_t pid_ = -1;
  FileDescriptor socket_;
  std::optional<int> status_;
};

}  // namespace opgauge
