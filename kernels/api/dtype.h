// These functions give the sizes, kinds, sets and promotion of dtypes at run time.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <type_traits>

#include "acl/acl_base.h"
#include "api/element.h"

namespace aclnn {

// This calls visitor(T{}) with the element type of `dtype`, or returns a zero result if it has
// none.
template <class Visitor>
constexpr auto visit_dtype(aclDataType dtype, Visitor visitor) -> decltype(visitor(float{})) {
  // clang-format off
  switch (dtype) {
    case ACL_BOOL: return visitor(Bool{});
    case ACL_INT8: return visitor(int8_t{});
    case ACL_UINT8: return visitor(uint8_t{});
    case ACL_INT16: return visitor(int16_t{});
    case ACL_UINT16: return visitor(uint16_t{});
    case ACL_INT32: return visitor(int32_t{});
    case ACL_UINT32: return visitor(uint32_t{});
    case ACL_INT64: return visitor(int64_t{});
    case ACL_UINT64: return visitor(uint64_t{});
    case ACL_FLOAT16: return visitor(Float16{});
    case ACL_BF16: return visitor(BFloat16{});
    case ACL_FLOAT: return visitor(float{});
    case ACL_DOUBLE: return visitor(double{});
    case ACL_COMPLEX64: return visitor(Complex<float>{});
    case ACL_COMPLEX128: return visitor(Complex<double>{});
    default: return decltype(visitor(float{}))();
  }
  // clang-format on
}

// A cast may go from one kind to the same kind or a later one.
enum class Kind { kBool, kInteger, kFloating, kComplex };

template <class T>
constexpr Kind kKindOf = std::is_same_v<T, Bool> ? Kind::kBool
                         : std::is_integral_v<T> ? Kind::kInteger
                         : ComplexType<T>        ? Kind::kComplex
                                                 : Kind::kFloating;

constexpr Kind kind_of(aclDataType dtype) {
  return visit_dtype(dtype, []<class T>(T) { return kKindOf<T>; });
}

constexpr int64_t size_of(aclDataType dtype) {
  return visit_dtype(dtype, []<class T>(T) { return int64_t{sizeof(T)}; });
}

constexpr int64_t alignment_of(aclDataType dtype) {
  return visit_dtype(dtype, []<class T>(T) { return int64_t{alignof(T)}; });
}

constexpr bool can_cast(aclDataType from, aclDataType to) { return kind_of(from) <= kind_of(to); }

std::string name_of(aclDataType dtype);

// This follows torch.promote_types. The result is empty when uint16, uint32 or uint64 meets another
// type.
std::optional<aclDataType> promote(aclDataType a, aclDataType b);

class DTypeSet {
 public:
  constexpr DTypeSet(std::initializer_list<aclDataType> dtypes) {
    for (const aclDataType dtype : dtypes) bits_ |= uint64_t{1} << dtype;
  }

  constexpr DTypeSet operator|(DTypeSet other) const {
    other.bits_ |= bits_;
    return other;
  }

  constexpr bool contains(aclDataType dtype) const {
    return static_cast<unsigned>(dtype) < 64 && ((bits_ >> dtype) & 1) != 0;
  }

  std::string names() const;

 private:
  uint64_t bits_ = 0;
};

constexpr DTypeSet kFloatsUpTo32 = {ACL_FLOAT16, ACL_BF16, ACL_FLOAT};
constexpr DTypeSet kFloats = kFloatsUpTo32 | DTypeSet{ACL_DOUBLE};
constexpr DTypeSet kIntegers = {ACL_INT8, ACL_UINT8, ACL_INT16, ACL_INT32, ACL_INT64};
constexpr DTypeSet kReals = kFloats | kIntegers | DTypeSet{ACL_BOOL};
constexpr DTypeSet kWideUnsigned = {ACL_UINT16, ACL_UINT32, ACL_UINT64};
constexpr DTypeSet kComplexes = {ACL_COMPLEX64, ACL_COMPLEX128};

}  // namespace aclnn
