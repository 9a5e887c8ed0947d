// These functions turn the interface's dtypes and scalars into ATen's.
#pragma once

#include <c10/core/Scalar.h>
#include <c10/core/ScalarType.h>

#include "api/error.h"
#include "api/scalar.h"

namespace aclnn::pytorch {

inline c10::ScalarType torch_type(aclDataType dtype) {
  // clang-format off
  switch (dtype) {
    case ACL_BOOL: return c10::kBool;
    case ACL_INT8: return c10::kChar;
    case ACL_UINT8: return c10::kByte;
    case ACL_INT16: return c10::kShort;
    case ACL_UINT16: return c10::kUInt16;
    case ACL_INT32: return c10::kInt;
    case ACL_UINT32: return c10::kUInt32;
    case ACL_INT64: return c10::kLong;
    case ACL_UINT64: return c10::kUInt64;
    case ACL_FLOAT16: return c10::kHalf;
    case ACL_BF16: return c10::kBFloat16;
    case ACL_FLOAT: return c10::kFloat;
    case ACL_DOUBLE: return c10::kDouble;
    case ACL_COMPLEX64: return c10::kComplexFloat;
    case ACL_COMPLEX128: return c10::kComplexDouble;
    default: refuse("this library has no ", name_of(dtype));
  }
  // clang-format on
}

// The scalar arrives as a Python number would: a bool, an int, a float or a complex.
inline c10::Scalar torch_scalar(const Scalar& scalar) {
  const Kind kind = kind_of(scalar.dtype);
  if (kind == Kind::kFloating) return value_of<double>(cast(scalar, ACL_DOUBLE));
  if (kind == Kind::kComplex) {
    const auto [real, imaginary] = value_of<Complex<double>>(cast(scalar, ACL_COMPLEX128));
    return c10::complex<double>(real, imaginary);
  }
  if (scalar.dtype == ACL_UINT64) return value_of<uint64_t>(scalar);
  const auto integer = value_of<int64_t>(cast(scalar, ACL_INT64));
  return kind == Kind::kBool ? c10::Scalar(integer != 0) : c10::Scalar(integer);
}

}  // namespace aclnn::pytorch
