// These functions choose the dtype in which ATen computes. The aim is that a 16-bit result is
// computed in fp32, and rounded once.
#pragma once

#include <ATen/core/Tensor.h>

#include <optional>

#include "acl/acl_base.h"

namespace aclnn::pytorch {

// This turns fp16 and bf16 into fp32. A chain of ATen operators would round each step to 16 bits.
at::Tensor widen(const at::Tensor& tensor);
std::optional<at::Tensor> widen(const std::optional<at::Tensor>& tensor);

// This is for one ATen kernel that computes in fp32. The kernel rounds to its input's dtype, so the
// input stays as it is only if the output has that dtype.
at::Tensor for_fused(const at::Tensor& tensor, at::ScalarType out_type);

// This is for a kernel whose CUDA form is such a kernel, while its 16-bit CPU form rounds more than
// once or is very slow.
at::Tensor for_fused_on_gpu(const at::Tensor& tensor, at::ScalarType out_type);

// This is for an operator whose `dtype` argument must be that of its output. It returns that dtype.
at::ScalarType require_out_type(aclDataType dtype, at::ScalarType out_type);

}  // namespace aclnn::pytorch
