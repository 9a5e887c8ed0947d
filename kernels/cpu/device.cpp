// The host as a device. Work is done by the time the call that queues it returns, so there is
// never anything to wait for.
#include "api/device.h"

#include <sys/mman.h>

#include <atomic>
#include <chrono>
#include <cstdlib>

#include "api/error.h"
#include "cpu/bytes.h"
#include "cpu/host.h"
#include "cpu/ops/ops.h"
#include "cpu/target.h"

namespace aclnn::device {

struct Stream {};

struct Event {
  std::atomic<std::chrono::steady_clock::time_point> time;
};

void initialize() { cpu::choose_target(); }

int32_t count() { return 1; }

void select(int32_t /*id*/) {}

std::string name() { return "opgauge-cpu: " + cpu::cpu_model() + " (" + cpu::target_name() + ")"; }

void synchronize() {}

void* allocate(size_t bytes, Memory /*memory*/) {
  constexpr size_t kCacheLine = 64;
  constexpr size_t kHugePage = size_t{2} << 20;
  const bool huge = bytes >= kHugePage;
  void* pointer = nullptr;
  if (posix_memalign(&pointer, huge ? kHugePage : kCacheLine, bytes) != 0) return nullptr;
  // Only advice: where it is refused, small pages serve.
  if (huge) madvise(pointer, bytes, MADV_HUGEPAGE);
  return pointer;
}

void release(void* pointer, Memory /*memory*/) noexcept { std::free(pointer); }

MemoryInfo memory_info() { return cpu::host_memory(); }

void copy(void* to, const void* from, size_t bytes, aclrtMemcpyKind /*kind*/) {
  cpu::copy_bytes(to, from, bytes);
}

void copy_async(void* to, const void* from, size_t bytes, aclrtMemcpyKind kind,
                Stream* /*stream*/) {
  copy(to, from, bytes, kind);
}

void fill(void* to, uint8_t value, size_t bytes) { cpu::fill_bytes(to, value, bytes); }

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
bool is_done(Event* /*event*/) { return true; }
void synchronize(Event* /*event*/) {}

void record(Event* event, Stream* /*stream*/) {
  event->time.store(std::chrono::steady_clock::now(), std::memory_order_relaxed);
}

float elapsed_ms(Event* start, Event* end) {
  return std::chrono::duration<float, std::milli>(end->time.load() - start->time.load()).count();
}

void require_supported(const Plan& plan) {
  if (plan.op == Op::kLogSpace && plan.elements > cpu::kMaxLogSpaceSteps) {
    refuse("steps is ", plan.elements, "; the most is ", cpu::kMaxLogSpaceSteps);
  }
}

void launch(const Plan& plan, Stream* /*stream*/) {
  switch (plan.op) {
    case Op::kLerp:
      return cpu::run_lerp(plan);
    case Op::kLess:
    case Op::kLessEqual:
      return cpu::run_compare(plan);
    case Op::kSinc:
      return cpu::run_sinc(plan);
    case Op::kLogSpace:
      return cpu::run_logspace(plan);
  }
}

}  // namespace aclnn::device
