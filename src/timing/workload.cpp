#include "timing/workload.h"

#include "base/hash.h"

namespace opgauge {
namespace {

constexpr size_t kPageBytes = 4096;

void fill_with_noise(const Device& device, const DeviceBuffer& buffer) {
  static const std::vector<uint64_t> noise = [] {
    std::vector<uint64_t> words(1 << 15);
    for (size_t i = 0; i < words.size(); ++i) words[i] = random_word(0, i);
    return words;
  }();
  size_t filled = std::min(buffer.size(), noise.size() * sizeof(uint64_t));
  device.upload(buffer.data(), std::as_bytes(std::span(noise)).first(filled));
  for (; filled < buffer.size(); filled *= 2) {
    device.enqueue_copy(buffer.data() + filled, buffer.data(),
                        std::min(filled, buffer.size() - filled));
  }
}

// Both buffers are counted before either is touched, since a host hands out more than it has.
size_t checked_size(const Device& device, size_t bytes) {
  device.require_free(2.0 * double(bytes));
  return bytes;
}

}  // namespace

OperatorWorkload::OperatorWorkload(const Backend& backend, const Case& test, uint64_t seed,
                                   size_t slots)
    : output_(test.output()) {
  rigs_.emplace_back(backend, test, seed).tensors().fill(std::byte{0});
  while (rigs_.size() < slots) {
    rigs_.emplace_back(backend, test, seed).tensors().enqueue_copy_from(rigs_.front().tensors());
  }
  if (test.is_in_place()) {
    pristine_.emplace(backend.device(), output_.dtype, output_.view(), std::nullopt);
    pristine_->enqueue_copy_from(rigs_.front().tensors()[output_]);
  }
}

void OperatorWorkload::restore(size_t slot) {
  if (pristine_) rigs_[slot].tensors()[output_].enqueue_copy_from(*pristine_);
}

// A spare page between slots keeps the prefetcher from warming the next one.
CopyWorkload::CopyWorkload(const Device& device, size_t bytes, size_t slots)
    : device_(device),
      bytes_(bytes),
      pitch_((bytes / kPageBytes + 2) * kPageBytes),
      from_(device, checked_size(device, pitch_ * slots)),
      to_(device, from_.size()) {
  fill_with_noise(device, from_);
  device.enqueue_copy(to_.data(), from_.data(), from_.size());
}

void CopyWorkload::launch(size_t slot) {
  device_.enqueue_copy(to_.data() + slot * pitch_, from_.data() + slot * pitch_, bytes_);
}

}  // namespace opgauge
