#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/file_descriptor.h"

namespace opgauge {

// Whole messages over a stream socket.
class Channel {
 public:
  explicit Channel(FileDescriptor socket) : socket_(std::move(socket)) {}

  // False if the other end has gone.
  bool send(const std::string& message) const;

  // Nothing if the other end has gone, or when `keep_waiting`, asked ten times a second, says no.
  std::optional<std::string> receive(const std::function<bool()>& keep_waiting) const;

  void close() { socket_ = FileDescriptor(); }

 private:
  bool read_exactly(std::string& bytes, const std::function<bool()>& keep_waiting) const;

  FileDescriptor socket_;
};

}  // namespace opgauge
