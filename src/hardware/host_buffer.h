#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "backend/device.h"

namespace opgauge {

// A HostBuffer is pinned if the runtime can pin memory. Its size is a multiple of 8.
class HostBuffer {
 public:
  HostBuffer(const Device& device, size_t bytes) : bytes_(bytes) {
    if (!can_be_pinned(device)) {
      memory_ = std::shared_ptr<uint64_t[]>(new uint64_t[bytes / 8]);  // NOLINT(*-c-arrays)
      return;
    }
    void* memory = nullptr;
    device.check("aclrtMallocHost", device.api().aclrtMallocHost(&memory, bytes));
    memory_.reset(memory, device.api().aclrtFreeHost);
  }

  static bool can_be_pinned(const Device& device) {
    return device.api().aclrtMallocHost != nullptr && device.api().aclrtFreeHost != nullptr;
  }

  std::span<std::byte> bytes() const { return {static_cast<std::byte*>(memory_.get()), bytes_}; }
  std::span<uint64_t> words() const { return {static_cast<uint64_t*>(memory_.get()), bytes_ / 8}; }

 private:
  size_t bytes_;
  std::shared_ptr<void> memory_;
};

}  // namespace opgauge
