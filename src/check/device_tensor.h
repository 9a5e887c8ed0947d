#pragma once

#include <functional>
#include <optional>
#include <string>

#include "backend/device.h"
#include "check/input_data.h"
#include "tensor/indexer.h"

namespace opgauge {

// A tensor's storage on the device, between two guard zones. It is written and read through a
// window, so that the host never holds more than a few MiB of it.
class DeviceTensor {
 public:
  // Consecutive elements of a walk through the view in memory order, packed.
  struct Block {
    int64_t position;
    size_t count;
    const std::byte* bytes;
  };

  // Without `input`, the view must be nested.
  DeviceTensor(const Device& device, DType dtype, const View& view, std::optional<InputData> input);

  void* address() const;

  // Writes an input's elements, and `filler` everywhere else.
  void fill(std::byte filler);

  // The same, for an input whose elements are known to be in place still.
  void change_filler(std::byte filler);

  void enqueue_copy_from(const DeviceTensor& twin) const;

  // Where the storage differs from what fill() wrote, if anywhere: "in a gap at element 7".
  std::optional<std::string> find_change() const;

  // Shows each element to `visit`, from several threads. Then the same, for all but the elements.
  std::optional<std::string> read(const std::function<void(const Block&)>& visit) const;

 private:
  // A range of the allocation, in elements from the start of the storage.
  struct Window {
    int64_t first;
    int64_t end;
  };
  using BlockTask = std::function<void(int64_t position, std::span<const int64_t> offsets)>;

  std::vector<Window> windows() const;
  void write(bool keeps_elements);
  std::byte* address_of(Window window) const;
  std::span<std::byte> host_buffer(Window window, size_t which) const;
  void for_each_block(Window window, const BlockTask& task) const;
  void render(Window window, std::span<std::byte> bytes) const;
  std::string describe(Window window, size_t byte) const;

  const Device& device_;
  int64_t element_size_;
  int64_t storage_size_;
  std::optional<InputData> input_;
  Indexer offsets_;
  DeviceBuffer buffer_;
  std::byte filler_{};
  std::vector<uint64_t> checksums_;  // of each window, as written
};

}  // namespace opgauge
