// These helpers call the operators of the tables, which have no public header.
#pragma once

#include "harness.h"

using In = const aclTensor*;
using Constant = const aclScalar*;
#define DECLARE(name, ...)                                                                       \
  extern "C" aclnnStatus aclnn##name##GetWorkspaceSize(__VA_ARGS__, uint64_t*, aclOpExecutor**); \
  extern "C" aclnnStatus aclnn##name(void*, uint64_t, aclOpExecutor*, aclrtStream)

namespace aclnn::test {

Call bind_arguments(auto phase_1, decltype(&aclnnSinc) phase_2, const auto&... arguments) {
  return {[=](uint64_t* size, aclOpExecutor** executor) {
            return phase_1(arguments..., size, executor);
          },
          phase_2};
}

#define CALL(name, ...) bind_arguments(aclnn##name##GetWorkspaceSize, aclnn##name, __VA_ARGS__)

inline testing::AssertionResult is_refused(const Call& call, const std::string& text) {
  return failed_with(call.plan(), ACLNN_ERR_PARAM_INVALID, text);
}

inline Scalar integer(Number value) { return {ACL_INT64, value}; }

}  // namespace aclnn::test
