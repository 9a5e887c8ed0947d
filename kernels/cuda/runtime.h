// What a launch needs from the CUDA runtime's wrapper.
#pragma once

#include <cuda_runtime_api.h>

#include "api/device.h"

namespace aclnn::cuda {

// Unless `status` is success, fails with the nearest acl code and a message that names `call`.
void check(cudaError_t status, const char* call);

// A device::Stream is never defined: a pointer to one is CUDA's own handle, and null its default.
inline cudaStream_t handle_of(device::Stream* stream) {
  return reinterpret_cast<cudaStream_t>(stream);
}

}  // namespace aclnn::cuda
