#include "api/scalar.h"

#include "aclnn/acl_values.h"
#include "api/dtype.h"
#include "api/error.h"
#include "api/float_environment.h"

namespace aclnn {

Scalar cast(const Scalar& scalar, aclDataType dtype) {
  if (scalar.dtype == dtype) return scalar;
  const DefaultFloatEnvironment environment;
  Scalar result{.dtype = dtype};
  visit_dtype(dtype, [&]<class To>(To) {
    const auto value = value_as<To>(scalar);
    std::memcpy(result.bytes.data(), &value, sizeof(To));
  });
  return result;
}

}  // namespace aclnn

using namespace aclnn;

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  aclScalar* scalar = nullptr;
  aclnn_call(__func__, [&] {
    require_pointer(value, "value", ACLNN_ERR_PARAM_NULLPTR);
    scalar = new aclScalar{{.dtype = dataType}};
    std::memcpy(scalar->bytes.data(), value, size_of(dataType));
  });
  return scalar;
}

aclnnStatus aclDestroyScalar(const aclScalar* scalar) {
  delete scalar;
  return ACLNN_SUCCESS;
}

aclnnStatus aclGetScalarValue(const aclScalar* scalar, const void** value, aclDataType* dataType) {
  return aclnn_call(__func__, [&] {
    require_pointer(scalar, "scalar", ACLNN_ERR_PARAM_NULLPTR);
    require_pointer(value, "value", ACLNN_ERR_PARAM_NULLPTR);
    require_pointer(dataType, "dataType", ACLNN_ERR_PARAM_NULLPTR);
    *value = scalar->bytes.data();
    *dataType = scalar->dtype;
  });
}
