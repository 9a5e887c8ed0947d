#include "base/channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <xxhash.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace opgauge {
namespace {

// A backend may write to the wrong descriptor. The checksum keeps such bytes from the decoder.
struct FrameHeader {
  uint32_t size;
  uint32_t checksum;
};

FrameHeader header_of(const std::string& message) {
  return {static_cast<uint32_t>(message.size()), XXH32(message.data(), message.size(), 0)};
}

}  // namespace

bool Channel::send(const std::string& message) const {
  const FrameHeader header = header_of(message);
  const std::string frame =
      std::string(reinterpret_cast<const char*>(&header), sizeof header) + message;
  for (std::string_view rest = frame; !rest.empty();) {
    const ssize_t count = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) rest.remove_prefix(count);
  }
  return true;
}

std::optional<std::string> Channel::receive(const std::function<bool()>& keep_waiting) const {
  constexpr uint32_t kLongestMessage = 16 << 20;
  FrameHeader header{};
  std::string bytes(sizeof header, '\0');
  if (!read_exactly(bytes, keep_waiting)) return std::nullopt;
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.size > kLongestMessage) throw DamagedMessage();
  bytes.resize(header.size);
  if (!read_exactly(bytes, keep_waiting)) return std::nullopt;
  if (header_of(bytes).checksum != header.checksum) throw DamagedMessage();
  return bytes;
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
