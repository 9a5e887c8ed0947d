#include "timing/workload.h"

#include "base/hash.h"

namespace opgauge {
namespace {

constexpr size_t kPageBytes = 4096;

// Fills `bytes` at `to` with the `filled` bytes that stand there already, over and over.
void repeat(const Device& device, std::byte* to, size_t filled, size_t bytes) {
  for (; filled < bytes; filled *= 2) {
    device.enqueue_copy(to + filled, to, std::min(filled, bytes - filled));
  }
}

void fill_with_noise(const Device& device, const DeviceBuffer& buffer) {
  static const std::vector<uint64_t> noise = [] {
    std::vector<uint64_t> words(1 << 15);
    for (size_t i = 0; i < words.size(); ++i) words[i] = random_word(0, i);
    return words;
  }();
  const size_t filled = std::min(buffer.size(), noise.size() * sizeof(uint64_t));
  device.upload(buffer.data(), std::as_bytes(std::span(noise)).first(filled));
  repeat(device, buffer.data(), filled, buffer.size());
}

size_t storage_bytes(const Operand& tensor) {
  return tensor.view().storage_size() * size_of(tensor.dtype);
}

// The case with short, flat tensors. Repeating their data on the device is far quicker than
// generating a large input, and the period is too long for any branch predictor to learn.
Case data_sample_of(Case test) {
  constexpr int64_t kMostElements = 1 << 18;
  for (Operand& operand : test.operands) {
    const int64_t elements = operand.argument->is_read() ? operand.view().storage_size() : 0;
    operand.shape = {std::min(elements, kMostElements)};
    operand.layout = {};
  }
  return test;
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
  const Device& device = backend.device();
  const Case sample = data_sample_of(test);
  CaseTensors data(device, sample, seed);
  data.fill(std::byte{0});
  while (rigs_.size() < slots) {
    const CaseTensors& tensors = rigs_.emplace_back(backend, test, seed).tensors();
    for (const Operand* input : test.inputs()) {
      const Operand& source = sample[input->argument->name];
      if (storage_bytes(source) == 0) continue;
      auto* to = static_cast<std::byte*>(tensors[*input].address());
      device.enqueue_copy(to, static_cast<std::byte*>(data[source].address()),
                          storage_bytes(source));
      repeat(device, to, storage_bytes(source), storage_bytes(*input));
    }
  }
  if (test.is_in_place()) {
    pristine_.emplace(device, output_.dtype, output_.view(), std::nullopt);
    pristine_->enqueue_copy_from(rigs_.front().tensors()[output_]);
  }
  // The first launch loads code and maps the output's pages.
  for (Rig& rig : rigs_) rig.launch();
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
