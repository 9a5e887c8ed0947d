#pragma once

#include <functional>
#include <optional>
#include <string>

#include "backend/device.h"
#include "ops/input_data.h"
#include "tensor/indexer.h"

namespace opgauge {

// A tensor's storage on the device, between two guard zones. It is written and read through small
// windows, so that the host holds little of it. Only the calling thread talks to the device.
class DeviceTensor {
 public:
  // Consecutive elements of a walk through the view in memory order, packed.
  struct Block {
    int64_t position;
    size_t count;
    const std::byte* bytes;
    size_t slot = 0;  // as in Pipeline: blocks that are shown at the same time differ in it
  };

  // Without `input`, the view must be nested. read() lets `padding` bytes past the end be written.
  DeviceTensor(const Device& device, DType dtype, const View& view, std::optional<InputData> input,
               int64_t padding = 0);

  std::byte* address() const;

  // From the first element to the end of the last. These are device addresses.
  std::span<std::byte> extent() const;

  // Goes to the other of its two addresses, and must then be filled. Each lies in a guard zone of
  // the other or ends in one, so a kernel that keeps to the old address is seen.
  void move();

  // Writes an input's elements, and `filler` everywhere else.
  void fill(std::byte filler, Variation variation = Variation::kNone);

  // The same, for an input whose elements are known to be in place still.
  void update(std::byte filler, Variation variation);

  void enqueue_copy_from(const DeviceTensor& twin);

  // Puts filler in the first and last few elements, and leaves the rest in the cache as they are.
  void enqueue_blank_ends() const;

  // Puts filler in all of them, in the order of the stream.
  void enqueue_blank() const;

  // Whether most of a block of an input is still as fill() wrote it.
  bool is_mostly_unchanged(const Block& block) const;

  // Where the storage differs from what fill() wrote, if anywhere: "in a gap at offset 7".
  std::optional<std::string> find_change() const;

  // Shows each element to `visit`, from several threads. Then the same, for all but the elements.
  std::optional<std::string> read(const std::function<void(const Block&)>& visit) const;

 private:
  // A part of the allocation, and its copy on the host.
  struct Window {
    int64_t first;  // in elements from the start of the storage
    std::span<std::byte> bytes;
    int64_t position;  // in the walk, of the first of its elements
    int64_t elements;
    bool is_dense;  // it holds nothing else
  };
  // A range of the walk, and where its elements lie in the window; null if the window is dense.
  using BlockTask = std::function<void(int64_t position, size_t count, const int64_t* offsets)>;
  using Search = std::function<std::optional<size_t>(const Window&, size_t index, size_t slot)>;

  size_t window_count() const;
  Window window_at(size_t index, size_t slot) const;
  std::byte* address_of(const Window& window) const;
  std::byte* start() const { return buffer_.data() + shift_; }
  bool may_vary(const Window& window) const;
  void write(const std::function<bool(const Window&)>& stays);
  void blank_padding(const Window& window) const;
  void for_each_block(const Window& window, const BlockTask& task) const;
  void render(const Window& window) const;
  std::optional<size_t> find_other_than_filler(const Window& window) const;
  std::optional<std::string> search_windows(const Search& search) const;
  std::string describe(int64_t at) const;

  const Device& device_;
  int64_t element_size_;
  int64_t offset_;
  int64_t storage_size_;
  int64_t padding_;
  int64_t bytes_;  // with both guard zones
  std::optional<InputData> input_;
  Indexer offsets_;
  std::optional<Indexer> keys_;
  DeviceBuffer buffer_;
  int64_t shift_ = 0;
  std::byte filler_{};
  Variation variation_ = Variation::kNone;
  std::vector<uint64_t> checksums_;  // of each window of an input, as written
};

}  // namespace opgauge
