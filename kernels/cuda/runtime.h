// A launch needs these parts of the CUDA runtime's wrapper.
#pragma once

#include <cuda_runtime_api.h>

#include "api/device.h"

namespace aclnn::cuda {

// Unless `status` is success, this fails with the nearest acl code and a message that names `call`.
void check(cudaError_t status, const char* call);

// Stream and Event are never defined: a pointer to one is CUDA's own handle.
inline cudaStream_t handle_of(device::Stream* stream) {
  return reinterpret_cast<cudaStream_t>(stream);
}

inline cudaEvent_t handle_of(device::Event* event) { return reinterpret_cast<cudaEvent_t>(event); }

}  // namespace aclnn::cuda
