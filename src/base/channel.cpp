#include "base/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace opgauge {

bool Channel::send(const std::string& message) const {
  const auto size = static_cast<uint32_t>(message.size());
  const std::string frame =
      std::string(reinterpret_cast<const char*>(&size), sizeof size) + message;
  for (std::string_view rest = frame; !rest.empty();) {
    const ssize_t count = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) rest.remove_prefix(count);
  }
  return true;
}

std::optional<std::string> Channel::receive(const std::function<bool()>& keep_waiting) const {
  // Anything longer is not ours: a backend has written to the wrong descriptor.
  constexpr uint32_t kLongestMessage = 16 << 20;
  uint32_t size = 0;
  std::string bytes(sizeof size, '\0');
  if (!read_exactly(bytes, keep_waiting)) return std::nullopt;
  std::memcpy(&size, bytes.data(), sizeof size);
  if (size > kLongestMessage) return std::nullopt;
  bytes.resize(size);
  return read_exactly(bytes, keep_waiting) ? std::optional(std::move(bytes)) : std::nullopt;
}

bool Channel::read_exactly(std::string& bytes, const std::function<bool()>& keep_waiting) const {
  constexpr int kPollMilliseconds = 100;
  for (size_t done = 0; done < bytes.size();) {
    pollfd readable{socket_.get(), POLLIN, 0};
    if (poll(&readable, 1, kPollMilliseconds) <= 0) {
      if (!keep_waiting()) return false;
      continue;
    }
    const ssize_t count = read(socket_.get(), bytes.data() + done, bytes.size() - done);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += count;
  }
  return true;
}

}  // namespace opgauge
