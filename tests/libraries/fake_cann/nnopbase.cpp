// libnnopbase.so
#include <aclnn/acl_meta.h>
#include <aclnn/opdev/op_errno.h>

#include <cstdlib>

#include "libraries/fake_cann/device.h"

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                           const int64_t* stride, int64_t offset, aclFormat format,
                           const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData) {
  return REAL(aclCreateTensor)(viewDims, viewDimsNum, dataType, stride, offset, format, storageDims,
                               storageDimsNum, fake_cann::translate(tensorData));
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  return REAL(aclCreateScalar)(value, dataType);
}
aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return REAL(aclDestroyTensor)(tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return REAL(aclDestroyScalar)(scalar); }
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return REAL(aclDestroyAclOpExecutor)(executor);
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  if (std::getenv("FAKE_CANN_NOT_REPEATABLE") != nullptr) return ACLNN_ERR_INNER;
  return REAL(aclSetAclOpExecutorRepeatable)(executor);
}
