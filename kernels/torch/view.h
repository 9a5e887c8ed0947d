// The caller's memory as ATen tensors, and the scope in which ATen works on them.
#pragma once

#include <ATen/ops/from_blob.h>
#include <c10/core/InferenceMode.h>
#include <c10/core/StreamGuard.h>

#include "torch/runtime.h"

namespace aclnn::pytorch {

inline at::Tensor view(void* data, at::IntArrayRef shape, at::IntArrayRef strides,
                       at::ScalarType type, c10::Device device) {
  // Naming the target device spares ATen from asking CUDA whose pointer this is.
  return at::for_blob(data, shape)
      .strides(strides)
      .options(at::TensorOptions(type).device(device))
      .target_device(device)
      .make_tensor();
}

// Calls body(device) with `stream` as PyTorch's current one, and with autograd out of the way.
void on_stream(device::Stream* stream, auto body) {
  call_torch([&] {
    const c10::Stream queue = torch_stream(stream);
    const c10::StreamGuard current(queue);
    const c10::InferenceMode no_autograd;
    body(queue.device());
  });
}

}  // namespace aclnn::pytorch
