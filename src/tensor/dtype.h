#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/numbers.h"
#include "tensor/float_format.h"

namespace opgauge {

// clang-format off
enum class DType {
  kBool, kInt8, kUint8, kInt16, kUint16, kInt32, kUint32, kInt64, kUint64,
  kFp16, kBf16, kFp32, kFp64, kComplex64, kComplex128,
};
// clang-format on

// A value may be cast to its own kind, or to a later kind.
enum class Kind { kBool, kInteger, kFloating, kComplex };

using DTypes = std::vector<DType>;
const DTypes& all_dtypes();
DTypes operator+(DTypes a, const DTypes& b);
bool contains(const DTypes& dtypes, DType dtype);

std::string name_of(DType dtype);
std::string names_of(const DTypes& dtypes);
size_t size_of(DType dtype);
Kind kind_of(DType dtype);
int acl_code_of(DType dtype);
inline bool is_integral(DType dtype) { return kind_of(dtype) <= Kind::kInteger; }

// This gives the type of a complex number's parts. Any other type is its own part.
DType part_of(DType dtype);

// The type must be floating or complex.
const FloatFormat& format_of(DType dtype);

// These two give the finite range.
Number lowest_of(DType dtype);
Number highest_of(DType dtype);

// A type holds a value if it can store the value exactly.
bool holds(DType dtype, Number value);

// This accepts our names, and those of CANN, PyTorch and NumPy, in any letter case.
DType parse_dtype(std::string_view text);
bool is_dtype(std::string_view text);

// This follows torch.promote_types. uint16, uint32 and uint64 combine only with themselves.
std::optional<DType> promote(DType a, DType b);

inline bool can_cast(DType from, DType to) { return kind_of(from) <= kind_of(to); }

}  // namespace opgauge
