// These functions copy a matrix of elements between two layouts.
#pragma once

#include <cstddef>
#include <cstdint>

#include "acl/acl_base.h"

namespace aclnn::cpu {

struct Matrix {
  std::byte* data = nullptr;
  int64_t row_stride = 0;  // Strides count elements.
  int64_t column_stride = 0;
};

using Rearrange = void (*)(const Matrix& from, const Matrix& to, int64_t rows, int64_t columns);

Rearrange rearrangement(aclDataType dtype);

}  // namespace aclnn::cpu
