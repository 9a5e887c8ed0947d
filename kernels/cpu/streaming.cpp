#include "cpu/streaming.h"

#include <span>

#include "api/dtype.h"

namespace aclnn::cpu {
namespace {

// On a Skylake server, ordinary stores with both sides prefetched are faster.
bool processor_streams_faster() {
#ifdef __x86_64__
  return __builtin_cpu_is("amd");
#else
  return false;
#endif
}

// A broadcast element counts once.
int64_t bytes_of(const Plan& plan, const Operand& operand) {
  int64_t bytes = size_of(operand.dtype);
  for (int dim = 0; dim < plan.rank; ++dim)
    bytes *= operand.strides[dim] != 0 ? plan.shape[dim] : 1;
  return bytes;
}

}  // namespace

bool streaming_pays(const Plan& plan, const Kernel& kernel) {
  // Anything smaller may stay in a core's L3, where the next operator will want the output.
  constexpr int64_t kLeastBytes = 32 << 20;
  int64_t bytes = bytes_of(plan, plan.out);
  for (const Operand& input : std::span(plan.inputs).first(plan.input_count)) {
    if (input.data == plan.out.data) return false;  // Its lines are read in any case.
    bytes += bytes_of(plan, input);
  }
  // With fewer bytes for each element, the arithmetic takes as long as the memory does.
  const bool waits_for_memory = kernel.only_copies || bytes > 4 * plan.elements;
  // A kernel that only writes is no faster for streaming.
  return bytes > kLeastBytes && waits_for_memory && plan.input_count > 0 &&
         processor_streams_faster();
}

}  // namespace aclnn::cpu
