// result[i] = base ^ (start + i * (end - start) / (steps - 1)), in row-major order.
#pragma once

#include "aclnn/aclnn_base.h"
#include "aclnnop/aclnn_util.h"

extern "C" {

ACLNN_API aclnnStatus aclnnLogSpaceGetWorkspaceSize(const aclScalar* start, const aclScalar* end,
                                                    int64_t steps, double base,
                                                    const aclTensor* result,
                                                    uint64_t* workspaceSize,
                                                    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnLogSpace(void* workspace, uint64_t workspaceSize,
                                    aclOpExecutor* executor, aclrtStream stream);
}
