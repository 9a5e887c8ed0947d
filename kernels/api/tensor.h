#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "acl/acl_base.h"

// A tensor holds what the caller described. Nothing is checked until an operator takes it.
struct aclTensor {
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
  std::vector<int64_t> storage_shape;
  int64_t offset;
  aclDataType dtype;
  aclFormat format;
  void* data;
  // This is not negative once the view has passed its checks. Only `data` can change after that.
  mutable std::atomic<int64_t> checked_elements{-1};
};
