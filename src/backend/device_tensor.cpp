#include "backend/device_tensor.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "backend/checksum.h"
#include "base/parallel.h"
#include "base/worker_state.h"
#include "tensor/element.h"

namespace opgauge {
namespace {

// A guard zone is a whole page. That keeps the allocation's alignment, and stops a prefetcher that
// runs off the end of one tensor from warming the next.
constexpr int64_t kGuardBytes = 4096;

// No block crosses from one piece of the allocation into the next. So the blocks, and the checksums
// made from them, are the same for every size of window.
constexpr int64_t kPieceBytes = 32 << 10;

// With few threads, all the windows under way stay in a core's cache. With many, it is the fixed
// cost of a copy that limits the pace.
int64_t window_bytes() {
  return static_cast<int64_t>(std::max<size_t>(Pipeline::thread_count(), 2)) * kPieceBytes;
}

// The buffers are kept between cases, since fresh pages would cost more than a small case does.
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
                           std::optional<InputData> input, int64_t padding)
    : device_(device),
      element_size_(static_cast<int64_t>(size_of(dtype))),
      offset_(view.offset),
      storage_size_(view.storage_size()),
      padding_(padding),
      bytes_(storage_size_ * element_size_ + 2 * kGuardBytes),
      input_(std::move(input)),
      offsets_(input_ ? input_->stored : view, input_ ? input_->stored : view),
      keys_(input_ ? std::optional(Indexer(input_->stored, input_->stored_keys)) : std::nullopt),
      buffer_(device, bytes_ + kGuardBytes) {}

std::byte* DeviceTensor::address() const { return start() + kGuardBytes; }

std::span<std::byte> DeviceTensor::extent() const {
  return {address() + offset_ * element_size_,
          static_cast<size_t>((storage_size_ - offset_) * element_size_)};
}

void DeviceTensor::move() { shift_ = kGuardBytes - shift_; }

void DeviceTensor::fill(std::byte filler, Variation variation) {
  filler_ = filler;
  variation_ = variation;
  if (!input_ && device_.try_fill(start(), bytes_, filler_)) return;
  write([](const Window&) { return false; });
}

void DeviceTensor::update(std::byte filler, Variation variation) {
  const bool keeps_filler = std::exchange(filler_, filler) == filler;
  const bool keeps_values = std::exchange(variation_, variation) == variation;
  if (keeps_filler && keeps_values) return;
  write([&](const Window& window) {
    return (keeps_filler || window.is_dense) &&
           (keeps_values || !input_->may_vary(*keys_, window.position, window.elements));
  });
}

void DeviceTensor::write(const std::function<bool(const Window&)>& stays) {
  if (input_) input_->vary(variation_);
  checksums_.resize(window_count());
  std::vector<uint8_t> is_rendered(Pipeline::slot_count());
  const auto work = [&](size_t index, size_t slot) {
    const Window window = window_at(index, slot);
    is_rendered[slot] = stays(window) ? 0 : 1;
    if (is_rendered[slot] == 0) return;
    render(window);
    if (input_) checksums_[index] = checksum_of(window.bytes);
  };
  const auto upload = [&](size_t index, size_t slot) {
    const Window window = window_at(index, slot);
    if (is_rendered[slot] != 0) device_.upload(address_of(window), window.bytes);
  };
  Pipeline{.work = work, .after = upload}.run(window_count());
}

void DeviceTensor::enqueue_copy_from(const DeviceTensor& twin) {
  filler_ = twin.filler_;
  variation_ = twin.variation_;
  checksums_ = twin.checksums_;
  if (input_) input_->vary(variation_);
  device_.enqueue_copy(start(), twin.start(), bytes_);
}

void DeviceTensor::enqueue_blank_ends() const {
  constexpr size_t kCacheLine = 64;
  const size_t bytes = std::min(kCacheLine, extent().size());
  if (bytes == 0) return;
  // A guard zone is the nearest store of filler.
  device_.enqueue_copy(extent().data(), start(), bytes);
  device_.enqueue_copy(extent().last(bytes).data(), start(), bytes);
}

void DeviceTensor::enqueue_blank() const {
  // The guard zone before the storage is doubled until it covers the storage.
  device_.enqueue_repeat({start(), static_cast<size_t>(bytes_ - kGuardBytes)}, kGuardBytes);
}

bool DeviceTensor::is_mostly_unchanged(const Block& block) const {
  alignas(64) BlockBytes input;
  generate(block.position, block.count, input.data());
  size_t unchanged = 0;
  for (size_t at = 0; at < block.count * element_size_; at += element_size_) {
    unchanged += std::memcmp(&input[at], block.bytes + at, element_size_) == 0 ? 1 : 0;
  }
  return 2 * unchanged >= block.count;
}

OptionalError DeviceTensor::find_change() const {
  return search_windows(
      Effort::kLight, [&](const Window& window, size_t index, size_t) -> std::optional<size_t> {
        if (!input_) return find_other_than_filler(window);
        if (checksum_of(window.bytes) == checksums_[index]) return std::nullopt;
        const std::vector<std::byte> found(window.bytes.begin(), window.bytes.end());
        render(window);
        return std::ranges::mismatch(found, window.bytes).in1 - found.begin();
      });
}

OptionalError DeviceTensor::read(const std::function<void(const Block&)>& visit,
                                 Effort effort) const {
  // Picking the elements out from between gaps is heavy work in itself.
  if (offsets_.count_below(storage_size_) < storage_size_ - offset_) effort = Effort::kHeavy;
  return search_windows(effort, [&](const Window& window, size_t, size_t slot) {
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
    if (window.is_dense) return std::optional<size_t>();
    blank_padding(window);
    return find_other_than_filler(window);
  });
}

void DeviceTensor::blank_padding(const Window& window) const {
  const int64_t end = (storage_size_ - window.first) * element_size_;
  const auto inside = [&](int64_t at) {
    return window.bytes.begin() + std::clamp<int64_t>(at, 0, std::ssize(window.bytes));
  };
  std::fill(inside(end), inside(end + padding_), filler_);
}

// This downloads each window, and describes the first byte that `search` finds in any.
OptionalError DeviceTensor::search_windows(Effort effort, const Search& search) const {
  std::vector<std::optional<size_t>> found(Pipeline::slot_count());
  OptionalError first;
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
  // Moving a window to a lone helper's cache takes longer than light work on it does.
  if (effort == Effort::kLight && Pipeline::thread_count() <= 2) {
    for (size_t index = 0; index < window_count(); ++index) {
      download(index, 0);
      work(index, 0);
      collect(index, 0);
    }
  } else {
    Pipeline{download, work, collect}.run(window_count());
  }
  return first;
}

size_t DeviceTensor::window_count() const { return (bytes_ - 1) / window_bytes() + 1; }

DeviceTensor::Window DeviceTensor::window_at(size_t index, size_t slot) const {
  const int64_t from = static_cast<int64_t>(index) * window_bytes();
  const int64_t size = std::min(window_bytes(), bytes_ - from);
  const int64_t first = (from - kGuardBytes) / element_size_;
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
  return address() + window.first * element_size_;
}

void DeviceTensor::for_each_block(const Window& window, const BlockTask& task) const {
  alignas(64) std::array<int64_t, kBlockElements> offsets;
  int64_t position = window.position;
  for (int64_t bytes = kPieceBytes; position < window.position + window.elements;
       bytes += kPieceBytes) {
    const int64_t end = offsets_.count_below(window.first + bytes / element_size_);
    while (position < end) {
      const int64_t count = std::min<int64_t>(kBlockElements, end - position);
      if (!window.is_dense) offsets_.fill(position, std::span(offsets).first(count), -window.first);
      task(position, count, window.is_dense ? nullptr : offsets.data());
      position += count;
    }
  }
}

void DeviceTensor::generate(int64_t position, size_t count, std::byte* to) const {
  input_->generator.fill(*keys_, position, count, to);
}

void DeviceTensor::render(const Window& window) const {
  if (!input_ || !window.is_dense)
    std::memset(window.bytes.data(), static_cast<int>(filler_), window.bytes.size());
  if (!input_) return;
  const OwnWork own_work;
  for_each_block(window, [&](int64_t position, size_t count, const int64_t* offsets) {
    if (window.is_dense) {
      return generate(position, count, &window.bytes[(position - window.position) * element_size_]);
    }
    alignas(64) BlockBytes packed;
    generate(position, count, packed.data());
    scatter(packed.data(), {offsets, count}, element_size_, window.bytes.data());
  });
}

std::optional<size_t> DeviceTensor::find_other_than_filler(const Window& window) const {
  const std::span<const std::byte> bytes = window.bytes;
  // All the bytes are alike if each byte is like the next.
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
