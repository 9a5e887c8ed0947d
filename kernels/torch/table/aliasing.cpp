#include "torch/table/aliasing.h"

#include <cstdint>

namespace aclnn::pytorch {
namespace {

constexpr uintptr_t kBlasAlignment = 64;

uintptr_t address_of(const at::Tensor& tensor) {
  return reinterpret_cast<uintptr_t>(tensor.data_ptr());
}

// The count runs from the first element to the last, gaps included.
int64_t span_elements(const at::Tensor& tensor) {
  int64_t last = 0;
  for (int64_t dim = 0; dim < tensor.dim(); ++dim) {
    last += (tensor.size(dim) - 1) * tensor.stride(dim);
  }
  return last + 1;
}

}  // namespace

bool may_overlap(const at::Tensor& a, const at::Tensor& b) {
  if (!a.defined() || !b.defined() || a.numel() == 0 || b.numel() == 0) return false;
  const auto end = [](const at::Tensor& t) {
    return address_of(t) + span_elements(t) * t.itemsize();
  };
  return address_of(a) < end(b) && address_of(b) < end(a);
}

bool is_aligned(const at::Tensor& tensor) {
  return tensor.numel() == 0 || address_of(tensor) % kBlasAlignment == 0;
}

at::Tensor copy_with_strides(const at::Tensor& tensor) {
  const at::Tensor span = tensor.as_strided({span_elements(tensor)}, {1});
  return span.clone().as_strided(tensor.sizes(), tensor.strides());
}

at::Tensor safe_from(const at::Tensor& out, const at::Tensor& input) {
  if (!may_overlap(input, out)) return input;
  if (input.data_ptr() == out.data_ptr() && input.dtype() == out.dtype() &&
      input.sizes() == out.sizes() && input.strides() == out.strides()) {
    return out;
  }
  return copy_with_strides(input);
}

}  // namespace aclnn::pytorch
