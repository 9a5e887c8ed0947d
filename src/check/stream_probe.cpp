#include "check/stream_probe.h"

#include <algorithm>
#include <chrono>
#include <vector>

namespace opgauge {
namespace {

constexpr size_t kBytesAtAnEnd = 16 << 10;

}  // namespace

StreamProbe::StreamProbe(const Device& device)
    : device_(device), aside_(device, 2 * kBytesAtAnEnd) {
  // A launch takes the host some tens of microseconds, and the stream must be busy for longer.
  constexpr std::chrono::microseconds kLongEnough(150);
  constexpr size_t kMostDelayBytes = 128 << 20;
  if (!runs_behind_the_host()) return;
  while (delay_->size() < kMostDelayBytes) {
    const auto start = std::chrono::steady_clock::now();
    enqueue_delay();
    device.synchronize();
    if (std::chrono::steady_clock::now() - start > kLongEnough) break;
    delay_.emplace(device, 4 * delay_->size());
    enqueue_delay();
    device.synchronize();
  }
}

bool StreamProbe::runs_behind_the_host() {
  constexpr int kTries = 3;
  delay_.emplace(device_, 512 << 10);
  const Event behind_the_copy(device_);
  bool was_pending = false;
  for (int i = 0; i < kTries; ++i) {
    enqueue_delay();
    behind_the_copy.record();
    was_pending |= behind_the_copy.is_pending();
    device_.synchronize();
  }
  if (!was_pending) delay_.reset();
  return was_pending;
}

void StreamProbe::enqueue_delay() const {
  if (!delay_) return;
  const size_t half = delay_->size() / 2;
  device_.enqueue_copy(delay_->data(), delay_->data() + half, half);
}

bool StreamProbe::launch_in_order(std::span<std::byte> output,
                                  const std::function<void()>& launch) const {
  const size_t head = std::min(output.size(), kBytesAtAnEnd);
  const size_t tail = std::min(output.size() - head, kBytesAtAnEnd);
  // The tail comes first, since it is the last that a kernel writes.
  const auto for_each_end = [&](const auto& visit) {
    if (tail > 0) visit(output.last(tail).data(), head, tail);
    if (head > 0) visit(output.data(), size_t{0}, head);
  };
  const auto take_aside = [&](const std::byte* end, size_t at, size_t bytes) {
    device_.enqueue_copy(aside_.data() + at, end, bytes);
  };

  for_each_end(take_aside);
  device_.synchronize();
  enqueue_delay();
  for_each_end([&](std::byte* end, size_t at, size_t bytes) {
    device_.enqueue_copy(end, aside_.data() + at, bytes);
  });
  launch();
  for_each_end(take_aside);
  device_.synchronize();

  std::vector<std::byte> in_order(head + tail);
  std::vector<std::byte> at_last(head + tail);
  if (head > 0) device_.download(in_order, aside_.data());
  for_each_end([&](const std::byte* end, size_t at, size_t bytes) {
    device_.download(std::span(at_last).subspan(at, bytes), end);
  });
  return in_order == at_last;
}

}  // namespace opgauge
