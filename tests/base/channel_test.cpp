#include <gtest/gtest.h>
#include <sys/socket.h>

#include <array>
#include <optional>

#include "base/channel.h"

namespace opgauge {
namespace {

TEST(Channel, TellsStrayBytesFromAMessageAndFromAClosedEnd) {
  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  Channel sender{FileDescriptor(ends[0])};
  const Channel receiver{FileDescriptor(ends[1])};
  const auto receive = [&] { return receiver.receive([] { return true; }); };
  sender.send("whole");
  EXPECT_EQ(receive(), "whole");
  const std::array<char, 9> stray = {1};
  ASSERT_EQ(write(ends[0], stray.data(), stray.size()), 9);
  EXPECT_THROW(receive(), DamagedMessage);
  sender.close();
  EXPECT_EQ(receive(), std::nullopt);
}

}  // namespace
}  // namespace opgauge
