#include "api/arguments.h"

#include <algorithm>

namespace aclnn {
namespace {

// This limit is small enough that sums of a few byte counts cannot overflow.
constexpr int64_t kMaxElements = int64_t{1} << 56;

bool is_plain(aclFormat format) {
  switch (format) {
    case ACL_FORMAT_UNDEFINED:
    case ACL_FORMAT_NCHW:
    case ACL_FORMAT_NHWC:
    case ACL_FORMAT_ND:
    case ACL_FORMAT_HWCN:
    case ACL_FORMAT_NDHWC:
    case ACL_FORMAT_NCDHW:
    case ACL_FORMAT_NC:
    case ACL_FORMAT_NCL:
      return true;
    default:
      return false;
  }
}

// The factors must not be negative. Any result above kMaxElements stands for "too many".
int64_t capped_product(int64_t a, int64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) return kMaxElements + 1;
  return std::min(product, kMaxElements + 1);
}

inline int64_t count_elements(const char* name, const char* what, std::span<const int64_t> shape) {
  int64_t count = 1;
  for (const int64_t size : shape) {
    if (size < 0) refuse(name, " has a negative size in its ", what, " ", format_dims(shape));
    count = capped_product(count, size);
  }
  if (count > kMaxElements) {
    refuse(name, " has too many elements in its ", what, " ", format_dims(shape));
  }
  return count;
}

[[gnu::noinline]] int64_t check_view(TensorArgument tensor) {
  const char* name = tensor.name;
  const size_t rank = tensor->shape.size();
  if (rank > kMaxRank) refuse(name, " has rank ", rank, "; the most is ", kMaxRank);
  if (!is_plain(tensor->format)) {
    refuse(name, " has format ", static_cast<int>(tensor->format),
           ", which is not a plain format such as ND");
  }
  const int64_t elements = count_elements(name, "shape", tensor->shape);
  if (std::ranges::any_of(tensor->strides, [](int64_t stride) { return stride < 0; })) {
    refuse(name, " has a negative stride in ", format_dims(tensor->strides));
  }
  if (tensor->offset < 0) refuse(name, " has the negative offset ", tensor->offset);
  if (elements == 0) return 0;

  const int64_t storage = count_elements(name, "storage shape", tensor->storage_shape);
  int64_t last = std::min(tensor->offset, kMaxElements);
  for (size_t dim = 0; dim < rank; ++dim) {
    last += capped_product(tensor->shape[dim] - 1, tensor->strides[dim]);
  }
  if (last >= storage) {
    refuse(name, " leaves its storage of ", storage, " elements, with shape ",
           format_dims(tensor->shape), ", strides ", format_dims(tensor->strides), " and offset ",
           tensor->offset);
  }
  return elements;
}

}  // namespace

void require_cast(aclDataType from, TensorArgument out) {
  if (can_cast(from, out->dtype)) return;
  refuse(out.name, " has dtype ", name_of(out->dtype), ", to which ", name_of(from),
         " cannot be cast");
}

int64_t require_valid_view(TensorArgument tensor) {
  int64_t elements = tensor->checked_elements.load(std::memory_order_relaxed);
  if (elements < 0) {
    elements = check_view(tensor);
    tensor->checked_elements.store(elements, std::memory_order_relaxed);
  }
  if (elements > 0) require_data(tensor);
  return elements;
}

std::byte* require_data(TensorArgument tensor) {
  if (tensor->data == nullptr) refuse(tensor.name, " is not empty, but its data is null");
  const int64_t alignment = alignment_of(tensor->dtype);
  if ((reinterpret_cast<uintptr_t>(tensor->data) & (alignment - 1)) != 0) {
    refuse(tensor.name, " has data that is not aligned to ", alignment, " bytes");
  }
  return static_cast<std::byte*>(tensor->data) + tensor->offset * size_of(tensor->dtype);
}

std::string format_dims(std::span<const int64_t> dims) {
  std::string text = "[";
  for (const int64_t value : dims) {
    if (text.size() > 1) text += ", ";
    text += std::to_string(value);
  }
  return text + "]";
}

}  // namespace aclnn
