// The host as a device. Its streams are those of common/synchronous_streams.cpp.
#include "api/device.h"

#include <sys/mman.h>

#include <cstdlib>

#include "cpu/bytes.h"
#include "cpu/host.h"
#include "cpu/ops/ops.h"
#include "cpu/target.h"

namespace aclnn::device {

void initialize() { cpu::choose_target(); }

int32_t count() { return 1; }

void select(int32_t /*id*/) {}

std::string name() { return "opgauge-cpu: " + cpu::cpu_model() + " (" + cpu::target_name() + ")"; }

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

void fill(void* to, uint8_t value, size_t bytes) { cpu::fill_bytes(to, value, bytes); }

void require_supported(const Plan& /*plan*/) {}

void launch(const Plan& plan, Stream* /*stream*/) {
  switch (plan.op) {
    case Op::kLerp:
      return cpu::run_lerp(plan);
    case Op::kCompare:
      return cpu::run_compare(plan);
    case Op::kSinc:
      return cpu::run_sinc(plan);
    case Op::kLinspace:
      return cpu::run_linspace(plan);
    case Op::kLogSpace:
      return cpu::run_logspace(plan);
  }
}

}  // namespace aclnn::device
