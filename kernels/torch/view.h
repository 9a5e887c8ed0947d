// A view presents the caller's memory as an ATen tensor, and on_stream() lets ATen work on it.
#pragma once

#include <ATen/ops/from_blob.h>
#include <c10/core/InferenceMode.h>
#include <c10/core/StreamGuard.h>

#include "torch/runtime.h"

namespace aclnn::pytorch {

// Making three tensors takes about as long as a small operator, and a PyTorch user's exist already.
// So each thread keeps its views, and only moves them while their layout stays the same.
class View {
 public:
  at::Tensor& over(void* data, at::IntArrayRef shape, at::IntArrayRef strides, at::ScalarType type,
                   c10::Device device) {
    if (tensor_.defined() && tensor_.scalar_type() == type && tensor_.device() == device &&
        tensor_.sizes() == shape && tensor_.strides() == strides) {
      tensor_.storage().set_data_ptr_noswap({data, device});
    } else {
      // Naming the target device spares ATen from asking CUDA whose pointer this is.
      tensor_ = at::for_blob(data, shape)
                    .strides(strides)
                    .options(at::TensorOptions(type).device(device))
                    .target_device(device)
                    .make_tensor();
    }
    return tensor_;
  }

 private:
  at::Tensor tensor_;
};

// This calls body(device) with `stream` as PyTorch's current one, and with autograd out of the way.
void on_stream(device::Stream* stream, auto body) {
  call_torch([&] {
    const c10::Stream queue = torch_stream(stream);
    const c10::StreamGuard current(queue);
    const c10::InferenceMode no_autograd;
    body(queue.device());
  });
}

}  // namespace aclnn::pytorch
