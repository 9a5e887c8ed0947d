#include "hardware/transfer_check.h"

#include <algorithm>
#include <bit>

#include "base/stopwatch.h"

namespace opgauge {
namespace {

// A large card's copies are larger than its cache. The size follows from the total memory, so that
// all cards of one model have the same.
size_t transfer_bytes(const Device& device) {
  constexpr size_t kSmallest = 1 << 20;
  constexpr size_t kLargest = 256 << 20;
  const std::optional<Device::Memory> memory = device.memory();
  return memory ? std::clamp(std::bit_floor(memory->total / 12), kSmallest, kLargest) : kLargest;
}

}  // namespace

TransferCheck::TransferCheck(const Device& device)
    : device_(device),
      bytes_(transfer_bytes(device)),
      host_(device, bytes_),
      first_(device, bytes_),
      second_(device, bytes_) {
  // The first copy to a page may have to map it.
  std::ranges::fill(host_.words(), 0);
  for (const DeviceBuffer* buffer : {&first_, &second_})
    device.upload(buffer->data(), host_.bytes());
}

// Programs use both calls, so each copies one half.
double TransferCheck::copy_gbps(std::byte* to, const std::byte* from, aclrtMemcpyKind kind) const {
  const Api& api = device_.api();
  const size_t half = bytes_ / 2;
  const Stopwatch watch;
  device_.check("aclrtMemcpy", api.aclrtMemcpy(to, half, from, half, kind));
  device_.check("aclrtMemcpyAsync",
                api.aclrtMemcpyAsync(to + half, half, from + half, half, kind, device_.stream()));
  device_.synchronize();
  return double(bytes_) / watch.seconds() / 1e9;
}

TransferRound TransferCheck::round() {
  // One copy is too short beside the wait for it. An odd number ends in the second buffer.
  constexpr int kCopiesWithin = 9;
  const Pattern pattern(++rounds_);
  TransferRound result{.bytes = bytes_};
  const auto download = [&](const DeviceBuffer& buffer, size_t shift, const std::string& copy) {
    pattern.inverse().fill(host_.words());
    const double gbps = copy_gbps(host_.bytes().data(), buffer.data(), ACL_MEMCPY_DEVICE_TO_HOST);
    const Mismatch mismatch = pattern.compare(host_.words().first((bytes_ - shift) / 8), shift / 8);
    if (mismatch.words > 0 && result.fault.empty()) result.fault = copy + ": " + mismatch.text();
    return gbps;
  };
  pattern.fill(host_.words());
  result.h2d_gbps = copy_gbps(first_.data(), host_.bytes().data(), ACL_MEMCPY_HOST_TO_DEVICE);
  result.d2h_gbps = download(first_, 0, "to the card and back");

  // Each copy shifts the pattern, so the result needs every one of them.
  constexpr size_t kShift = 8 * Pattern::kBlockWords;
  std::byte* from = first_.data();
  std::byte* to = second_.data();
  const Stopwatch watch;
  for (int copy = 0; copy < kCopiesWithin; ++copy, std::swap(from, to))
    device_.enqueue_copy(to, from + kShift, bytes_ - kShift);
  device_.synchronize();
  result.roof_gbps = 2.0 * kCopiesWithin * double(bytes_ - kShift) / watch.seconds() / 1e9;
  download(second_, kCopiesWithin * kShift, "within the card and back");
  return result;
}

}  // namespace opgauge
