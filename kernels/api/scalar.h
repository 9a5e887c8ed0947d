#pragma once

#include <cstring>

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

Scalar cast(const Scalar& scalar, aclDataType dtype);

}  // namespace aclnn
