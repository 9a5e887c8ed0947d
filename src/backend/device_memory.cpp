// This is the part of Device that allocates.
#include <algorithm>

#include "backend/device.h"
#include "base/numbers.h"

namespace opgauge {
namespace {

// Smaller buffers are cheap to come by.
constexpr size_t kSmallestSpare = 1 << 20;
// The spares can hold two fp32 tensors of 2^24 elements. Other workers may share the card.
constexpr size_t kMostSpareBytes = 129 << 20;
constexpr size_t kMostSpares = 4;

}  // namespace

OutOfMemory::OutOfMemory(double needed_bytes, std::optional<size_t> free_bytes)
    : std::runtime_error(
          "needs " + format_bytes(needed_bytes) + " of device memory; " +
          (free_bytes ? format_bytes(double(*free_bytes)) + " is free" : "the device refused")) {}

std::optional<Device::Memory> Device::memory() const {
  Memory memory{};
  if (api_.aclrtGetMemInfo == nullptr ||
      api_.aclrtGetMemInfo(ACL_HBM_MEM, &memory.free, &memory.total) != ACL_SUCCESS) {
    return std::nullopt;
  }
  return memory;
}

void Device::require_free(double bytes) const {
  // Asking is slow enough to matter to small cases, which cannot exhaust a machine.
  constexpr double kWorthAsking = 4 << 20;
  // On a host, the tool's own buffers and the page tables come out of the same memory.
  constexpr double kUsableShare = 0.97;
  if (bytes < kWorthAsking) return;
  const std::optional<Memory> now = memory();
  if (!now) return;
  const size_t free = now->free + spare_bytes();
  if (bytes > kUsableShare * double(free)) throw OutOfMemory(bytes, free);
}

void* Device::allocate(size_t bytes) const {
  if (const auto spare = std::ranges::find(spares_, bytes, &Spare::bytes); spare != spares_.end()) {
    void* memory = spare->memory;
    spares_.erase(spare);
    return memory;
  }
  if (bytes >= kSmallestSpare) free_spares();
  require_free(double(bytes));
  void* allocation = nullptr;
  // CANN refuses a size of 0.
  const aclError status =
      api_.aclrtMalloc(&allocation, std::max<size_t>(bytes, 1), ACL_MEM_MALLOC_HUGE_FIRST);
  if (status == ACL_ERROR_RT_MEMORY_ALLOCATION || status == ACL_ERROR_BAD_ALLOC) {
    // With room to spare, a refusal is the device's fault, and no reason to skip a case.
    constexpr size_t kSurelyThere = 64 << 20;
    const auto now = memory();
    if (now ? now->free < 2 * bytes + kSurelyThere : bytes > kSurelyThere) {
      throw OutOfMemory(double(bytes), now ? std::optional(now->free) : std::nullopt);
    }
  }
  check("aclrtMalloc", status);
  return allocation;
}

void Device::release(void* memory, size_t bytes) const noexcept {
  api_.aclrtSynchronizeStream(stream_);
  const bool has_room =
      spares_.size() < spares_.capacity() && spare_bytes() + bytes <= kMostSpareBytes;
  if (keeps_spares_ && bytes >= kSmallestSpare && has_room) {
    spares_.push_back({memory, bytes});
  } else {
    api_.aclrtFree(memory);
  }
}

void Device::keep_spare_buffers(bool on) const {
  keeps_spares_ = on;
  on ? spares_.reserve(kMostSpares) : free_spares();
}

size_t Device::spare_bytes() const {
  size_t sum = 0;
  for (const Spare& spare : spares_) sum += spare.bytes;
  return sum;
}

void Device::free_spares() const {
  for (const Spare& spare : spares_) api_.aclrtFree(spare.memory);
  spares_.clear();
}

}  // namespace opgauge
