#include "check/device_tensor.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/hash.h"
#include "base/parallel.h"
#include "tensor/element.h"

namespace opgauge {
namespace {

// A whole page: it keeps the allocation's alignment, and stops a prefetcher that runs off the end
// of one tensor from warming the next.
constexpr int64_t kGuardBytes = 4096;
constexpr int64_t kWindowBytes = 4 << 20;

std::optional<size_t> first_difference(std::span<const std::byte> a, std::span<const std::byte> b) {
  if (std::memcmp(a.data(), b.data(), a.size()) == 0) return std::nullopt;
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

}  // namespace

DeviceTensor::DeviceTensor(const Device& device, DType dtype, const View& view,
                           std::optional<InputData> input)
    : device_(device),
      element_size_(static_cast<int64_t>(size_of(dtype))),
      storage_size_(view.storage_size()),
      input_(std::move(input)),
      offsets_(input_ ? input_->stored : view, input_ ? input_->stored : view),
      buffer_(device, storage_size_ * element_size_ + 2 * kGuardBytes) {}

void* DeviceTensor::address() const { return buffer_.data() + kGuardBytes; }

void DeviceTensor::fill(std::byte filler) {
  filler_ = filler;
  write(false);
}

void DeviceTensor::change_filler(std::byte filler) {
  filler_ = filler;
  write(true);
}

void DeviceTensor::write(bool keeps_elements) {
  const std::vector<Window> all = windows();
  checksums_.resize(all.size());
  for (size_t i = 0; i < all.size(); ++i) {
    const Window window = all[i];
    const int64_t elements = offsets_.count_below(window.end) - offsets_.count_below(window.first);
    if (keeps_elements && elements == window.end - window.first) continue;
    const std::span<std::byte> bytes = host_buffer(window, 0);
    render(window, bytes);
    checksums_[i] = hash_bytes(bytes);
    device_.upload(address_of(window), bytes);
  }
}

void DeviceTensor::enqueue_copy_from(const DeviceTensor& twin) const {
  device_.enqueue_copy(buffer_.data(), twin.buffer_.data(), buffer_.size());
}

std::optional<std::string> DeviceTensor::find_change() const {
  auto checksum = checksums_.begin();
  for (const Window window : windows()) {
    const std::span<std::byte> found = host_buffer(window, 0);
    device_.download(found, address_of(window));
    if (hash_bytes(found) == *checksum++) continue;
    const std::span<std::byte> written = host_buffer(window, 1);
    render(window, written);
    return describe(window, first_difference(found, written).value());
  }
  return std::nullopt;
}

std::optional<std::string> DeviceTensor::read(
    const std::function<void(const Block&)>& visit) const {
  std::optional<std::string> change;
  for (const Window window : windows()) {
    const std::span<std::byte> found = host_buffer(window, 0);
    device_.download(found, address_of(window));
    for_each_block(window, [&](int64_t position, std::span<const int64_t> offsets) {
      BlockBytes packed;
      gather(found.data(), offsets, element_size_, packed.data());
      visit({position, offsets.size(), packed.data()});
      // With the elements blanked, the whole window must be filler.
      std::memset(packed.data(), static_cast<int>(filler_), offsets.size() * element_size_);
      scatter(packed.data(), offsets, element_size_, found.data());
    });
    const std::span<std::byte> blank = host_buffer(window, 1);
    std::memset(blank.data(), static_cast<int>(filler_), blank.size());
    const auto byte = first_difference(found, blank);
    if (byte && !change) change = describe(window, *byte);
  }
  return change;
}

std::vector<DeviceTensor::Window> DeviceTensor::windows() const {
  const int64_t guard = kGuardBytes / element_size_;
  const int64_t length = kWindowBytes / element_size_;
  std::vector<Window> result;
  for (int64_t first = -guard; first < storage_size_ + guard; first += length) {
    result.push_back({first, std::min(first + length, storage_size_ + guard)});
  }
  return result;
}

std::byte* DeviceTensor::address_of(Window window) const {
  return buffer_.data() + (kGuardBytes + window.first * element_size_);
}

// Kept between cases: fresh pages would cost more than a small case does.
std::span<std::byte> DeviceTensor::host_buffer(Window window, size_t which) const {
  static thread_local std::array<std::vector<std::byte>, 2> buffers;
  const auto size = static_cast<size_t>((window.end - window.first) * element_size_);
  if (buffers.at(which).size() < size) buffers.at(which).resize(size);
  return {buffers.at(which).data(), size};
}

// The offsets count from the start of the window.
void DeviceTensor::for_each_block(Window window, const BlockTask& task) const {
  const int64_t first = offsets_.count_below(window.first);
  const auto count = static_cast<size_t>(offsets_.count_below(window.end) - first);
  parallel_for((count + kBlockElements - 1) / kBlockElements, [&](size_t block) {
    std::array<int64_t, kBlockElements> buffer;
    const size_t done = block * kBlockElements;
    const std::span offsets(buffer.data(), std::min(kBlockElements, count - done));
    offsets_.fill(first + static_cast<int64_t>(done), offsets, -window.first);
    task(first + static_cast<int64_t>(done), offsets);
  });
}

void DeviceTensor::render(Window window, std::span<std::byte> bytes) const {
  std::memset(bytes.data(), static_cast<int>(filler_), bytes.size());
  if (!input_) return;
  const Indexer indexer(input_->stored, input_->stored_keys);
  for_each_block(window, [&](int64_t position, std::span<const int64_t> offsets) {
    std::array<int64_t, kBlockElements> buffer;
    const std::span keys(buffer.data(), offsets.size());
    indexer.fill(position, keys);
    BlockBytes packed;
    input_->generator.fill(keys, packed.data());
    scatter(packed.data(), offsets, element_size_, bytes.data());
  });
}

std::string DeviceTensor::describe(Window window, size_t byte) const {
  const int64_t at = window.first * element_size_ + static_cast<int64_t>(byte);
  const int64_t past = at - storage_size_ * element_size_;
  if (at < 0) return fmt::format("{} bytes before its start", -at);
  if (past >= 0) return fmt::format("at byte {} past its end", past);
  const int64_t offset = at / element_size_;
  const bool is_element = offsets_.count_below(offset + 1) > offsets_.count_below(offset);
  return fmt::format("{} offset {}", is_element ? "in the element at" : "in a gap at", offset);
}

}  // namespace opgauge
