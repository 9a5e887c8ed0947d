#pragma once

#include <cstdint>

namespace aclnn::cpu {

// The parameters of a comparison's kernel, by which the six relations share three tests.
struct Comparison {
  const void* scalar = nullptr;  // one strip of it, in place of a second input
  bool swapped = false;
  uint64_t if_passed = 0;  // the bits to write
  uint64_t if_failed = 0;
};

}  // namespace aclnn::cpu
