// This library has operators that add many terms, on fp16, bf16 and fp32. It does not check its
// arguments. It is plain and honest unless PLANTED names a fault, or another honest method.
#pragma once

#include <cstdlib>
#include <string_view>

#include "support.h"

namespace sums {

inline std::string_view behaviour() {
  static const char* const name = std::getenv("PLANTED");
  return name != nullptr ? name : "";
}

inline bool is_planted(std::string_view name) { return behaviour() == name; }

}  // namespace sums

// This defines phase 2, and begins the definition of phase 1, whose block must follow.
#define SUMS_OPERATOR(name, ...)                                                              \
  extern "C" aclnnStatus aclnn##name(void*, uint64_t, aclOpExecutor* executor, aclrtStream) { \
    return example::run_executor(executor);                                                   \
  }                                                                                           \
  extern "C" aclnnStatus aclnn##name##GetWorkspaceSize(__VA_ARGS__, uint64_t* size,           \
                                                       aclOpExecutor** executor)
