#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>

#include "aclnn/acl_meta.h"

namespace aclnn {

// This is not a vector, because a vector of bool has no pointer to its elements.
template <class T>
class Array {
 public:
  // NOLINTBEGIN(modernize-avoid-c-arrays)
  explicit Array(std::span<const T> values)
      : values_(std::make_unique<T[]>(values.size())), size_(values.size()) {
    std::ranges::copy(values, values_.get());
  }

  std::span<const T> values() const { return {values_.get(), size_}; }

 private:
  std::unique_ptr<T[]> values_;
  // NOLINTEND(modernize-avoid-c-arrays)
  uint64_t size_;
};

}  // namespace aclnn

struct aclIntArray : aclnn::Array<int64_t> {
  using Array::Array;
};

struct aclBoolArray : aclnn::Array<bool> {
  using Array::Array;
};

struct aclFloatArray : aclnn::Array<float> {
  using Array::Array;
};

struct aclTensorList : aclnn::Array<const aclTensor*> {
  using Array::Array;
};

struct aclScalarList : aclnn::Array<const aclScalar*> {
  using Array::Array;
};
