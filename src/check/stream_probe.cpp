#include "check/stream_probe.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/stopwatch.h"

namespace opgauge {
namespace {

constexpr size_t kSamples = 16;
constexpr size_t kSampleBytes = 4096;
constexpr size_t kSampledBytes = kSamples * kSampleBytes;

struct Sample {
  std::span<std::byte> place;
  std::byte* aside;
};

// A small tensor is one sample. A large tensor is sampled at both ends and at even steps between
// them. The tail comes first, since a kernel writes it last.
void add_samples(std::vector<Sample>& samples, std::span<std::byte> tensor, std::byte* aside) {
  if (tensor.empty()) return;
  if (tensor.size() <= kSampledBytes) return samples.push_back({tensor, aside});
  for (size_t i = kSamples; i-- > 0;) {
    const size_t start = (tensor.size() - kSampleBytes) * i / (kSamples - 1);
    samples.push_back({tensor.subspan(start, kSampleBytes), aside + i * kSampleBytes});
  }
}

}  // namespace

StreamProbe::StreamProbe(const Device& device) : device_(device), junk_(device, kSampledBytes) {
  device.upload(junk_.data(), std::vector(kSampledBytes, kFirstFiller));
  // A launch takes the host some tens of microseconds, and the stream must be busy for longer.
  constexpr double kEnoughSeconds = 150e-6;
  constexpr size_t kMostDelayBytes = 128 << 20;
  if (!runs_behind_the_host()) return;
  while (delay_->size() < kMostDelayBytes) {
    const Stopwatch watch;
    enqueue_delay();
    device.synchronize();
    if (watch.seconds() > kEnoughSeconds) break;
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

bool StreamProbe::launch_in_order(const CaseTensors& tensors, const std::function<void()>& launch) {
  const size_t room = (tensors.outputs().size() + tensors.read_only().size()) * kSampledBytes;
  if (!aside_ || aside_->size() < room) aside_.emplace(device_, room);
  std::byte* aside = aside_->data() + room;
  std::vector<Sample> all;
  for (const Operand* operand : tensors.outputs())
    add_samples(all, tensors[*operand].extent(), aside -= kSampledBytes);
  const std::vector<Sample> output = all;
  for (const Operand* operand : tensors.read_only())
    add_samples(all, tensors[*operand].extent(), aside -= kSampledBytes);
  for (const auto& [place, copy] : all) {
    device_.enqueue_copy(copy, place.data(), place.size());
    device_.enqueue_copy(place.data(), junk_.data(), place.size());
  }
  device_.synchronize();
  enqueue_delay();
  for (const auto& [place, copy] : all) device_.enqueue_copy(place.data(), copy, place.size());
  launch();
  for (const auto& [place, copy] : output) device_.enqueue_copy(copy, place.data(), place.size());

  std::vector<std::byte> in_order;
  std::vector<std::byte> at_last;
  device_.synchronize();
  return std::ranges::all_of(output, [&](const Sample& sample) {
    in_order.resize(sample.place.size());
    at_last.resize(sample.place.size());
    device_.download(in_order, sample.aside);
    device_.download(at_last, sample.place.data());
    // GCC compares two vectors of std::byte one byte at a time.
    return std::memcmp(in_order.data(), at_last.data(), at_last.size()) == 0;
  });
}

}  // namespace opgauge
