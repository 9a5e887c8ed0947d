// The host acts as the device. Its streams are those of common/synchronous_streams.cpp.
#include "api/device.h"

#include <cstdlib>

#include "common/host.h"
#include "cpu/bytes.h"
#include "cpu/ops/ops.h"
#include "cpu/target.h"
#include "cpu/team.h"

namespace aclnn::device {

void initialize() {
  cpu::choose_target();
  cpu::choose_thread_count();
}

int32_t count() { return 1; }

void select(int32_t /*id*/) {}

std::string name() { return "opgauge-cpu: " + host::cpu_model() + " (" + cpu::target_name() + ")"; }

void* allocate(size_t bytes, Memory /*memory*/) { return host::allocate(bytes); }

void release(void* pointer, Memory /*memory*/) noexcept { std::free(pointer); }

MemoryInfo memory_info() { return host::memory(); }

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
