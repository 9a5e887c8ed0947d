#pragma once

#include <aclnn/acl_meta.h>

extern "C" {

// out = softmax(query @ key.T * scale + bias) @ value, for each of B heads. With `causal`, query i
// sees only the keys up to i. lseOut gets the logarithm of each softmax's denominator.
ACL_FUNC_VISIBILITY aclnnStatus aclnnFusedAttentionGetWorkspaceSize(
    const aclTensor* query, const aclTensor* key, const aclTensor* value,
    const aclTensor* biasOptional, double scale, bool causal, const aclTensor* attentionOut,
    const aclTensor* lseOut, uint64_t* workspaceSize, aclOpExecutor** executor);

ACL_FUNC_VISIBILITY aclnnStatus aclnnFusedAttention(void* workspace, uint64_t workspaceSize,
                                                    aclOpExecutor* executor, aclrtStream stream);
}
