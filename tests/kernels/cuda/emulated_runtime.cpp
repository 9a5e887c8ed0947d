// Stands in for cuda/runtime.cpp. Work is done by the time the call that queues it returns.
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <cstring>

#include "api/device.h"

namespace aclnn::device {

struct Stream {};

struct Event {
  std::chrono::steady_clock::time_point time;
};

void initialize() {}
int32_t count() { return 1; }
void select(int32_t /*id*/) {}
std::string name() { return "opgauge-cuda-emulated"; }
void synchronize() {}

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

void copy_async(void* to, const void* from, size_t bytes, aclrtMemcpyKind kind,
                Stream* /*stream*/) {
  copy(to, from, bytes, kind);
}

void fill(void* to, uint8_t value, size_t bytes) { std::memset(to, value, bytes); }

void fill_async(void* to, uint8_t value, size_t bytes, Stream* /*stream*/) {
  fill(to, value, bytes);
}

Stream* create_stream() { return new Stream; }
void destroy(Stream* stream) { delete stream; }
bool is_done(Stream* /*stream*/) { return true; }
void synchronize(Stream* /*stream*/) {}
void wait(Stream* /*stream*/, Event* /*event*/) {}

Event* create_event() { return new Event; }
void destroy(Event* event) { delete event; }
void record(Event* event, Stream* /*stream*/) { event->time = std::chrono::steady_clock::now(); }
bool is_done(Event* /*event*/) { return true; }
void synchronize(Event* /*event*/) {}

float elapsed_ms(Event* start, Event* end) {
  return std::chrono::duration<float, std::milli>(end->time - start->time).count();
}

}  // namespace aclnn::device
