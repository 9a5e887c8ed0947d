#pragma once

#include <cstring>

#include "api/dtype.h"
#include "api/plan.h"

struct aclScalar : aclnn::Scalar {};

namespace aclnn {

// T must be the element type of the scalar's dtype.
template <class T>
T value_of(const Scalar& scalar) {
  T value;
  std::memcpy(&value, scalar.bytes.data(), sizeof(T));
  return value;
}

// This converts the value to T. Call it under a DefaultFloatEnvironment.
template <class T>
T value_as(const Scalar& scalar) {
  return visit_dtype(scalar.dtype,
                     [&]<class From>(From) { return convert<T>(value_of<From>(scalar)); });
}

Scalar cast(const Scalar& scalar, aclDataType dtype);

}  // namespace aclnn
