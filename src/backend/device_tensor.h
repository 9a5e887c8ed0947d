#pragma once

#include <functional>
#include <optional>
#include <string>

#include "backend/device.h"
#include "base/errors.h"
#include "ops/input_data.h"
#include "tensor/indexer.h"

namespace opgauge {

// A DeviceTensor is a tensor's storage on the device, between two guard zones. It is written and
// read through small windows, so that the host holds little of it. Only the calling thread talks to
// the device.
class DeviceTensor {
 public:
  // A Block holds consecutive elements of a walk through the view in memory order, packed.
  struct Block {
    int64_t position;
    size_t count;
    const std::byte* bytes;
    size_t slot = 0;  // Blocks that are shown at the same time have different slots.
  };

  // Without `input`, the view must be nested. read() lets `padding` bytes past the end be written.
  DeviceTensor(const Device& device, DType dtype, const View& view, std::optional<InputData> input,
               int64_t padding = 0);

  std::byte* address() const;

  // The extent runs from the first element to the end of the last, in device addresses.
  std::span<std::byte> extent() const;

  // The tensor goes to the other of its two addresses, and must then be filled. The two overlap
  // each other's guard zones, so a kernel that keeps to the old address is seen.
  void move();

  // This writes an input's elements, and `filler` everywhere else.
  void fill(std::byte filler, Variation variation = Variation::kNone);

  // This is a quicker fill(), for an input whose elements are known to be still in place.
  void update(std::byte filler, Variation variation);

  void enqueue_copy_from(const DeviceTensor& twin);

  // This puts filler in the first and last few elements, and leaves the rest in the cache as they
  // are.
  void enqueue_blank_ends() const;

  // This puts filler in all the elements, in the order of the stream.
  void enqueue_blank() const;

  // This tells whether most of a block of an input is still as fill() wrote it.
  bool is_mostly_unchanged(const Block& block) const;

  // This says where the storage differs from what fill() wrote, as in "in a gap at offset 7".
  OptionalError find_change() const;

  // Light work takes no longer than a copy of the same bytes.
  enum class Effort { kLight, kHeavy };

  // This shows each element to `visit`, from several threads. It says where any other byte changed.
  OptionalError read(const std::function<void(const Block&)>& visit,
                     Effort effort = Effort::kHeavy) const;

 private:
  // A Window is a part of the allocation, with its copy on the host.
  struct Window {
    int64_t first;  // This counts elements from the start of the storage.
    std::span<std::byte> bytes;
    int64_t position;  // The window's first element has this position in the walk.
    int64_t elements;
    bool is_dense;  // A dense window holds only elements.
  };
  // A task gets a range of the walk and its offsets in the window, which are null if that is dense.
  using BlockTask = std::function<void(int64_t position, size_t count, const int64_t* offsets)>;
  using Search = std::function<std::optional<size_t>(const Window&, size_t index, size_t slot)>;

  size_t window_count() const;
  Window window_at(size_t index, size_t slot) const;
  std::byte* address_of(const Window& window) const;
  std::byte* start() const { return buffer_.data() + shift_; }
  void write(const std::function<bool(const Window&)>& stays);
  void blank_padding(const Window& window) const;
  void for_each_block(const Window& window, const BlockTask& task) const;
  void generate(int64_t position, size_t count, std::byte* to) const;
  void render(const Window& window) const;
  std::optional<size_t> find_other_than_filler(const Window& window) const;
  OptionalError search_windows(Effort effort, const Search& search) const;
  std::string describe(int64_t at) const;

  const Device& device_;
  int64_t element_size_;
  int64_t offset_;
  int64_t storage_size_;
  int64_t padding_;
  int64_t bytes_;  // The size includes both guard zones.
  std::optional<InputData> input_;
  Indexer offsets_;
  std::optional<Indexer> keys_;
  DeviceBuffer buffer_;
  int64_t shift_ = 0;
  std::byte filler_{};
  Variation variation_ = Variation::kNone;
  std::vector<uint64_t> checksums_;  // Each window of an input has a checksum.
};

}  // namespace opgauge
