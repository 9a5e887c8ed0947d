// These helpers call the operators of the tables, which have no public header.
#pragma once

#include "harness.h"

using In = const aclTensor*;
using Constant = const aclScalar*;
#define DECLARE(name, ...)                                                                       \
  extern "C" aclnnStatus aclnn##name##GetWorkspaceSize(__VA_ARGS__, uint64_t*, aclOpExecutor**); \
  extern "C" aclnnStatus aclnn##name(void*, uint64_t, aclOpExecutor*, aclrtStream)

namespace aclnn::test {

inline Scalar integer(Number value) { return {ACL_INT64, value}; }

}  // namespace aclnn::test
