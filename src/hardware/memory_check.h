#pragma once

#include <optional>
#include <vector>

#include "hardware/host_buffer.h"
#include "hardware/pattern.h"
#include "model/card_tasks.h"

namespace opgauge {

// This is a march test. Each sweep reads what the one before it wrote, and writes another pattern
// in its place. A pattern and its inverse put both values in every bit. Sweeps up and down show two
// addresses that are one cell, since a write to one then spoils the other before it is read.
class MemoryCheck {
 public:
  // The device must report its memory.
  MemoryCheck(const Device& device, const MemoryTask& task);

  // A step takes about a second.
  const MemoryReport& step();

 private:
  struct Window {
    std::span<std::byte> memory;
    uint64_t first_word;
  };
  struct Sweep {
    std::optional<Pattern> read;
    std::optional<Pattern> written;
    bool descends;
  };

  void allocate(size_t wanted);
  void note_fault(const Mismatch& mismatch, const Window& window);

  const Device& device_;
  std::vector<HostBuffer> slots_;
  std::vector<DeviceBuffer> blocks_;
  std::vector<Window> windows_;
  std::vector<Sweep> sweeps_;
  // This counts the windows of all sweeps.
  size_t done_ = 0;
  MemoryReport report_;
};

}  // namespace opgauge
