// This file implements launch.h on the GPU.
#pragma once

#include "cuda/launch.h"
#include "cuda/runtime.h"

namespace aclnn::cuda {

// __grid_constant__ lets a thread index the kernel's tables without copying them to local memory.
template <class Kernel>
__global__ void __launch_bounds__(kThreads) run_thread(const __grid_constant__ Kernel kernel) {
  if constexpr (StagedKernel<Kernel>) {
    __shared__ typename Kernel::Shared shared;
    kernel.stage(blockIdx.x, threadIdx.x, shared);
    __syncthreads();
    kernel.finish(blockIdx.x, threadIdx.x, shared);
  } else {
    kernel.run(blockIdx.x, threadIdx.x);
  }
}

template <class Kernel>
void launch(const Kernel& kernel, device::Stream* stream) {
  void* argument = const_cast<Kernel*>(&kernel);
  check(cudaLaunchKernel(run_thread<Kernel>, kernel.blocks(), kThreads, &argument, 0,
                         handle_of(stream)),
        "cudaLaunchKernel");
}

}  // namespace aclnn::cuda
