// These calls let an operator library read the values in its arguments. CANN does not have them.
// Each gives a pointer that is valid until the scalar, array or list is destroyed.
#pragma once

#include "aclnn/acl_meta.h"

extern "C" {

// `*value` points at one element of type `*dataType`.
ACL_FUNC_VISIBILITY aclnnStatus aclGetScalarValue(const aclScalar* scalar, const void** value,
                                                  aclDataType* dataType);

// The calls of acl_meta.h that end in Size give the number of values.
ACL_FUNC_VISIBILITY aclnnStatus aclGetIntArrayValues(const aclIntArray* array,
                                                     const int64_t** values);
ACL_FUNC_VISIBILITY aclnnStatus aclGetBoolArrayValues(const aclBoolArray* array,
                                                      const bool** values);
ACL_FUNC_VISIBILITY aclnnStatus aclGetFloatArrayValues(const aclFloatArray* array,
                                                       const float** values);
ACL_FUNC_VISIBILITY aclnnStatus aclGetTensorListValues(const aclTensorList* list,
                                                       const aclTensor* const** values);
ACL_FUNC_VISIBILITY aclnnStatus aclGetScalarListValues(const aclScalarList* list,
                                                       const aclScalar* const** values);
}
