// ATen cannot see that two views of the caller's memory share it, so these functions compare
// addresses. They also hide addresses from kernels whose rounding depends on them.
#pragma once

#include <ATen/core/Tensor.h>

namespace aclnn::pytorch {

// The answer is no if either tensor is undefined or empty.
bool may_overlap(const at::Tensor& a, const at::Tensor& b);

// A BLAS may sum in another order when data is aligned differently. ATen's own memory is aligned.
bool is_aligned(const at::Tensor& tensor);

// The copy keeps the strides, since ATen's vector and scalar loops may round differently.
at::Tensor copy_with_strides(const at::Tensor& tensor);

// This returns an input that an elementwise operator can read while it writes `out`.
at::Tensor safe_from(const at::Tensor& out, const at::Tensor& input);

}  // namespace aclnn::pytorch
