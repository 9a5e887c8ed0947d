// Stands in for cuda/runtime.cpp. Its streams are those of common/synchronous_streams.cpp.
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "api/device.h"

namespace aclnn::device {

void initialize() {}
int32_t count() { return 1; }
void select(int32_t /*id*/) {}
std::string name() { return "opgauge-cuda-emulated"; }

void* allocate(size_t bytes, Memory /*memory*/) {
  constexpr size_t kCudaAlignment = 256;
  void* pointer = nullptr;
  return posix_memalign(&pointer, kCudaAlignment, bytes) == 0 ? pointer : nullptr;
}

void release(void* pointer, Memory /*memory*/) noexcept { std::free(pointer); }

MemoryInfo memory_info() {
  const auto bytes = [](int pages) {
    return static_cast<size_t>(sysconf(pages) * sysconf(_SC_PAGESIZE));
  };
  return {.free = bytes(_SC_AVPHYS_PAGES), .total = bytes(_SC_PHYS_PAGES)};
}

void copy(void* to, const void* from, size_t bytes, aclrtMemcpyKind /*kind*/) {
  std::memmove(to, from, bytes);
}

void fill(void* to, uint8_t value, size_t bytes) { std::memset(to, value, bytes); }

}  // namespace aclnn::device
