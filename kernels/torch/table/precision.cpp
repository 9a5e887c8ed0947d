#include "torch/table/precision.h"

#include "torch/runtime.h"
#include "torch/types.h"

namespace aclnn::pytorch {

at::Tensor widen(const at::Tensor& tensor) {
  return at::isReducedFloatingType(tensor.scalar_type()) ? tensor.to(at::kFloat) : tensor;
}

std::optional<at::Tensor> widen(const std::optional<at::Tensor>& tensor) {
  return tensor ? std::optional(widen(*tensor)) : std::nullopt;
}

at::Tensor for_fused(const at::Tensor& tensor, at::ScalarType out_type) {
  return tensor.scalar_type() == out_type ? tensor : widen(tensor);
}

// The tensor's own device cannot decide, because the first dry run is always on the CPU.
at::Tensor for_fused_on_gpu(const at::Tensor& tensor, at::ScalarType out_type) {
  return on_cpu() ? widen(tensor) : for_fused(tensor, out_type);
}

at::ScalarType require_out_type(aclDataType dtype, at::ScalarType out_type) {
  if (torch_type(dtype) != out_type) refuse("dtype is ", name_of(dtype), ", but must be out's");
  return out_type;
}

}  // namespace aclnn::pytorch
