#pragma once

#include <cstdint>

namespace aclnn::cpu {

// These parameters let the six relations share the kernels of three tests.
struct Comparison {
  const void* scalar = nullptr;  // One strip of the scalar stands in for a second input.
  bool swapped = false;
  uint64_t if_passed = 0;  // The kernel writes these bits.
  uint64_t if_failed = 0;
};

}  // namespace aclnn::cpu
