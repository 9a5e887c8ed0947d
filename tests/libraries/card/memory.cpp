// A card's memory is one mapping, so that a fault has a fixed place in it. Only copies meet these
// faults.
#include <sys/mman.h>

#include <cstddef>
#include <map>

#include "libraries/card/card.h"

namespace card {
namespace {

constexpr size_t kMiB = 1 << 20;

size_t total_bytes() { return (has("half_memory") ? 64 : 128) * kMiB; }
size_t bytes_held_by_others() { return has("occupied") ? total_bytes() / 4 : 0; }

std::byte* cells() {
  static void* const memory =
      mmap(nullptr, total_bytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return static_cast<std::byte*>(memory);
}

// This maps the start of each allocation to its size.
std::map<size_t, size_t> allocations;

struct Copy {
  std::byte* to;
  size_t count;
  aclrtMemcpyKind kind;

  bool writes(size_t cell) const { return to <= cells() + cell && cells() + cell < to + count; }
};

void damage_cells(const Copy& copy) {
  constexpr size_t kLow = 64 * kMiB;
  constexpr size_t kHigh = 120 * kMiB + 5;
  static int writes = 0;
  if (has("bit_stuck_at_1") && copy.writes(kLow)) cells()[kLow] |= std::byte{4};
  if (has("high_bit_stuck_at_0") && copy.writes(kHigh)) cells()[kHigh] &= std::byte{0x7F};
  if (has("bit_flips_once") && copy.writes(kHigh) && ++writes == 4) cells()[kHigh] ^= std::byte{1};
  if (!has("two_bytes_are_one")) return;
  if (copy.writes(kLow)) cells()[kHigh] = cells()[kLow];
  if (copy.writes(kHigh)) cells()[kLow] = cells()[kHigh];
}

double slowest_gbps(const Copy& copy) {
  const aclrtMemcpyKind kind = copy.kind;
  // This is no fault. It keeps a busy machine from making the warm copies look slow beside these.
  if (has("paced_until_warm") && !is_loaded()) return 1;
  static int uploads = 0;
  if (kind == ACL_MEMCPY_HOST_TO_DEVICE && copy.count > 2 * kMiB &&
      (has("link_slows_when_warm") ? is_loaded() : has("link_collapses") && ++uploads > 20))
    return 0.5;
  if (kind == ACL_MEMCPY_HOST_TO_DEVICE && has("slow_upload")) return 0.5;
  if (kind == ACL_MEMCPY_DEVICE_TO_HOST && has("slow_download")) return 0.5;
  return kind == ACL_MEMCPY_DEVICE_TO_DEVICE && has("slow_copy") ? 0.4 : 1e9;
}

aclError copy_bytes(const Copy& copy, const void* from) {
  const Clock::time_point start = Clock::now();
  const aclError status = NEXT(aclrtMemcpy)(copy.to, copy.count, from, copy.count, copy.kind);
  damage_cells(copy);
  // Only the large copies of the stage for them are slow, which spares the tests' time.
  const std::chrono::duration<double, std::nano> least(double(copy.count) / slowest_gbps(copy));
  while (copy.count > 2 * kMiB && Clock::now() < start + least) {
  }
  return status;
}

}  // namespace
}  // namespace card

aclError aclrtGetMemInfo(aclrtMemAttr /*attr*/, size_t* free, size_t* total) {
  if (card::has("no_memory_info")) return ACL_ERROR_RT_FEATURE_NOT_SUPPORT;
  *total = card::total_bytes();
  *free = *total - card::bytes_held_by_others();
  for (const auto& [start, size] : card::allocations) *free -= size;
  // Another program takes memory just as the tool looks whether it is the host's.
  static int calls = 0;
  if (card::has("neighbour_allocates") && ++calls > 3) *free -= 10 * card::kMiB;
  return ACL_SUCCESS;
}

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  size = (size + 63) / 64 * 64;
  size_t place = card::bytes_held_by_others();
  for (const auto& [start, taken] : card::allocations) {
    if (place + size > start) place = start + taken;
  }
  const size_t end = card::has("refuses_memory") ? 100 * card::kMiB : card::total_bytes();
  if (place + size > end) return ACL_ERROR_RT_MEMORY_ALLOCATION;
  card::allocations[place] = size;
  *devPtr = card::cells() + place;
  return ACL_SUCCESS;
}

aclError aclrtFree(void* devPtr) {
  card::allocations.erase(static_cast<std::byte*>(devPtr) - card::cells());
  return ACL_SUCCESS;
}

aclError aclrtMemcpy(void* dst, size_t /*destMax*/, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
  return card::copy_bytes({static_cast<std::byte*>(dst), count, kind}, src);
}

aclError aclrtMemcpyAsync(void* dst, size_t /*destMax*/, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream /*stream*/) {
  auto* const to = static_cast<std::byte*>(dst);
  if (card::has("download_does_nothing") && kind == ACL_MEMCPY_DEVICE_TO_HOST) return ACL_SUCCESS;
  static int large_copies = 0;
  if (card::is_loaded()) return card::copy_bytes({to, count, kind}, src);
  const bool is_within = kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
  if (card::has("loses_one_copy") && is_within && ++large_copies == 31) return ACL_SUCCESS;
  const aclError status = card::copy_bytes({to, count, kind}, src);
  if (card::has(is_within ? "copy_corrupts_once" : "link_corrupts_once") &&
      count > 2 * card::kMiB && ++large_copies == 31)
    to[count / 2] ^= std::byte{16};
  return status;
}
