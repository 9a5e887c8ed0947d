// The host's side of cuda/launch.h: every thread of every block, one after another.
#pragma once

#include <cstring>
#include <limits>
#include <type_traits>

#include "api/error.h"
#include "cuda/launch.h"

namespace aclnn::cuda {

// Threads run last to first, so that code which leans on the natural order fails.
template <class Kernel>
void emulate_block(const Kernel& kernel, uint32_t block) {
  if constexpr (StagedKernel<Kernel>) {
    typename Kernel::Shared shared;
    static_assert(sizeof(shared) <= 48 << 10, "a block's limit on static shared memory");
    std::memset(&shared, 0xa5, sizeof(shared));  // a GPU does not clear it either
    for (uint32_t thread = kThreads; thread-- > 0;) kernel.stage(block, thread, shared);
    for (uint32_t thread = kThreads; thread-- > 0;) kernel.finish(block, thread, shared);
  } else {
    for (uint32_t thread = kThreads; thread-- > 0;) kernel.run(block, thread);
  }
}

template <class Kernel>
void launch(const Kernel& kernel, device::Stream* /*stream*/) {
  static_assert(std::is_trivially_copyable_v<Kernel> && sizeof(Kernel) <= 4096,
                "the limits on a kernel's parameters");
  const uint32_t blocks = kernel.blocks();
  if (blocks == 0 || blocks > std::numeric_limits<int32_t>::max()) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "CUDA refuses a grid of ", blocks, " blocks");
  }
  for (uint32_t block = blocks; block-- > 0;) emulate_block(kernel, block);
}

}  // namespace aclnn::cuda
