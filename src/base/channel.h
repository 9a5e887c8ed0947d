#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <string>

#include "base/files.h"

namespace opgauge {

struct DamagedMessage : std::exception {};

// A Channel carries whole messages over a stream socket.
class Channel {
 public:
  explicit Channel(FileDescriptor socket) : socket_(std::move(socket)) {}

  // This returns false if the other end has gone.
  bool send(const std::string& message) const;

  // This gives up if the other end has gone, or if `keep_waiting` says no. It asks ten times a
  // second. Bytes that are no message throw DamagedMessage.
  std::optional<std::string> receive(const std::function<bool()>& keep_waiting) const;

  void close() { socket_ = FileDescriptor(); }

 private:
  bool read_exactly(std::string& bytes, const std::function<bool()>& keep_waiting) const;

  FileDescriptor socket_;
};

}  // namespace opgauge
