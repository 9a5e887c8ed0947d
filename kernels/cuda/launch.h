// launch() runs a kernel over a grid. A kernel is a struct, passed by value, with `uint32_t
// blocks() const` and either of these bodies for a thread:
//
//   run(block, thread)
//   stage(block, thread, Shared&), then a barrier, then finish(block, thread, Shared&)
#pragma once

#include <cstdint>

#include "api/device.h"

namespace aclnn::cuda {

constexpr int kThreads = 256;

template <class Kernel>
concept StagedKernel = requires { typename Kernel::Shared; };

// launch.cuh defines this for the GPU, and the tests' emulation defines it for the host.
template <class Kernel>
void launch(const Kernel& kernel, device::Stream* stream);

}  // namespace aclnn::cuda

#ifdef __CUDACC__
#include "cuda/launch.cuh"
#else
#include "emulated_launch.h"
#endif
