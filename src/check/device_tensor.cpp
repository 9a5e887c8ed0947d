#include "check/device_tensor.h"

#include <fmt/format.h>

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

// With few threads, all the windows under way stay in a core's cache. With many, it is the fixed
// cost of a copy that limits the pace.
int64_t window_bytes() {
  return static_cast<int64_t>(std::max<size_t>(Pipeline::thread_count(), 2)) * (32 << 10);
}

// Kept between cases: fresh pages would cost more than a small case does.
std::byte* host_buffer(size_t slot) {
  struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
  };
  static std::vector<std::vector<CacheLine>> buffers(Pipeline::slot_count());
  buffers[slot].resize(window_bytes() / sizeof(CacheLine));
  return reinterpret_cast<std::byte*>(buffers[slot].data());
}

}  // namespace

DeviceTensor::DeviceTensor(const Device& device, DType dtype, const View& view,
                           std::optional<InputData> input)
    : device_(device),
      element_size_(static_cast<int64_t>(size_of(dtype))),
      storage_size_(view.storage_size()),
      input_(std::move(input)),
      offsets_(input_ ? input_->stored : view, input_ ? input_->stored : view),
      keys_(input_ ? std::optional(Indexer(input_->stored, input_->stored_keys)) : std::nullopt),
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
  if (!input_ && device_.try_fill(buffer_.data(), buffer_.size(), filler_)) return;
  checksums_.resize(window_count());
  const auto stays = [&](const Window& window) { return keeps_elements && window.is_dense; };
  const auto work = [&](size_t index, size_t slot) {
    const Window window = window_at(index, slot);
    if (stays(window)) return;
    render(window);
    if (input_) checksums_[index] = hash_bytes(window.bytes);
  };
  const auto upload = [&](size_t index, size_t slot) {
    const Window window = window_at(index, slot);
    if (!stays(window)) device_.upload(address_of(window), window.bytes);
  };
  Pipeline{.work = work, .after = upload}.run(window_count());
}

void DeviceTensor::enqueue_copy_from(const DeviceTensor& twin) const {
  device_.enqueue_copy(buffer_.data(), twin.buffer_.data(), buffer_.size());
}

std::optional<std::string> DeviceTensor::find_change() const {
  return search_windows([&](const Window& window, size_t index, size_t) -> std::optional<size_t> {
    if (!input_) return find_other_than_filler(window);
    if (hash_bytes(window.bytes) == checksums_[index]) return std::nullopt;
    const std::vector<std::byte> found(window.bytes.begin(), window.bytes.end());
    render(window);
    return std::ranges::mismatch(found, window.bytes).in1 - found.begin();
  });
}

std::optional<std::string> DeviceTensor::read(
    const std::function<void(const Block&)>& visit) const {
  return search_windows([&](const Window& window, size_t, size_t slot) {
    for_each_block(window, [&](int64_t position, size_t count, const int64_t* offsets) {
      if (window.is_dense) {
        return visit(
            {position, count, &window.bytes[(position - window.position) * element_size_], slot});
      }
      alignas(64) BlockBytes packed;
      gather(window.bytes.data(), {offsets, count}, element_size_, packed.data());
      visit({position, count, packed.data(), slot});
      // With the elements blanked, the whole window must be filler.
      std::memset(packed.data(), static_cast<int>(filler_), count * element_size_);
      scatter(packed.data(), {offsets, count}, element_size_, window.bytes.data());
    });
    return window.is_dense ? std::nullopt : find_other_than_filler(window);
  });
}

// Downloads each window, and describes the first byte that `search` finds in any.
std::optional<std::string> DeviceTensor::search_windows(const Search& search) const {
  std::vector<std::optional<size_t>> found(Pipeline::slot_count());
  std::optional<std::string> first;
  const auto download = [&](size_t index, size_t slot) {
    const Window window = window_at(index, slot);
    device_.download(window.bytes, address_of(window));
  };
  const auto work = [&](size_t index, size_t slot) {
    found[slot] = search(window_at(index, slot), index, slot);
  };
  const auto collect = [&](size_t index, size_t slot) {
    if (first || !found[slot]) return;
    first =
        describe(window_at(index, slot).first * element_size_ + static_cast<int64_t>(*found[slot]));
  };
  Pipeline{download, work, collect}.run(window_count());
  return first;
}

size_t DeviceTensor::window_count() const { return (buffer_.size() - 1) / window_bytes() + 1; }

DeviceTensor::Window DeviceTensor::window_at(size_t index, size_t slot) const {
  const int64_t start = static_cast<int64_t>(index) * window_bytes();
  const int64_t size = std::min(window_bytes(), static_cast<int64_t>(buffer_.size()) - start);
  const int64_t first = (start - kGuardBytes) / element_size_;
  const int64_t length = size / element_size_;
  const int64_t position = offsets_.count_below(first);
  const int64_t elements = offsets_.count_below(first + length) - position;
  return {first,
          {host_buffer(slot), static_cast<size_t>(size)},
          position,
          elements,
          elements == length};
}

std::byte* DeviceTensor::address_of(const Window& window) const {
  return buffer_.data() + (kGuardBytes + window.first * element_size_);
}

void DeviceTensor::for_each_block(const Window& window, const BlockTask& task) const {
  alignas(64) std::array<int64_t, kBlockElements> offsets;
  for (int64_t done = 0; done < window.elements; done += kBlockElements) {
    const size_t count = std::min<size_t>(kBlockElements, window.elements - done);
    if (!window.is_dense)
      offsets_.fill(window.position + done, {offsets.data(), count}, -window.first);
    task(window.position + done, count, window.is_dense ? nullptr : offsets.data());
  }
}

void DeviceTensor::render(const Window& window) const {
  if (!input_ || !window.is_dense)
    std::memset(window.bytes.data(), static_cast<int>(filler_), window.bytes.size());
  if (!input_) return;
  for_each_block(window, [&](int64_t position, size_t count, const int64_t* offsets) {
    alignas(64) std::array<int64_t, kBlockElements> buffer;
    const std::span keys(buffer.data(), count);
    keys_->fill(position, keys);
    if (window.is_dense) {
      return input_->generator.fill(keys,
                                    &window.bytes[(position - window.position) * element_size_]);
    }
    alignas(64) BlockBytes packed;
    input_->generator.fill(keys, packed.data());
    scatter(packed.data(), {offsets, count}, element_size_, window.bytes.data());
  });
}

std::optional<size_t> DeviceTensor::find_other_than_filler(const Window& window) const {
  const std::span<const std::byte> bytes = window.bytes;
  // All are alike if each is like the next.
  if (bytes[0] == filler_ && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0) {
    return std::nullopt;
  }
  return std::ranges::find_if(bytes, [&](std::byte byte) { return byte != filler_; }) -
         bytes.begin();
}

// `at` counts bytes from the start of the storage.
std::string DeviceTensor::describe(int64_t at) const {
  const int64_t past = at - storage_size_ * element_size_;
  if (at < 0) return fmt::format("{} bytes before its start", -at);
  if (past >= 0) return fmt::format("at byte {} past its end", past);
  const int64_t offset = at / element_size_;
  const bool is_element = offsets_.count_below(offset + 1) > offsets_.count_below(offset);
  return fmt::format("{} offset {}", is_element ? "in the element at" : "in a gap at", offset);
}

}  // namespace opgauge
