#include "tensor/dtype.h"

#include <acl/acl_base.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/names.h"
#include "base/text.h"

namespace opgauge {
namespace {

using enum DType;

struct Traits {
  std::string_view name;
  size_t size;
  Kind kind;
  aclDataType acl_code;
  std::string_view aliases;
};

constexpr std::array<Traits, 15> kTraits = {{
    {"bool", 1, Kind::kBool, ACL_BOOL, "boolean"},
    {"int8", 1, Kind::kInteger, ACL_INT8, "i8"},
    {"uint8", 1, Kind::kInteger, ACL_UINT8, "u8"},
    {"int16", 2, Kind::kInteger, ACL_INT16, "i16 short"},
    {"uint16", 2, Kind::kInteger, ACL_UINT16, "u16 ushort"},
    {"int32", 4, Kind::kInteger, ACL_INT32, "i32 int"},
    {"uint32", 4, Kind::kInteger, ACL_UINT32, "u32"},
    {"int64", 8, Kind::kInteger, ACL_INT64, "i64 long"},
    {"uint64", 8, Kind::kInteger, ACL_UINT64, "u64"},
    {"fp16", 2, Kind::kFloating, ACL_FLOAT16, "f16 float16 half"},
    {"bf16", 2, Kind::kFloating, ACL_BF16, "bfloat16"},
    {"fp32", 4, Kind::kFloating, ACL_FLOAT, "f32 float32 float single"},
    {"fp64", 8, Kind::kFloating, ACL_DOUBLE, "f64 float64 double"},
    {"complex64", 8, Kind::kComplex, ACL_COMPLEX64, "c64 cfloat csingle"},
    {"complex128", 16, Kind::kComplex, ACL_COMPLEX128, "c128 cdouble"},
}};

const Traits& traits_of(DType dtype) { return kTraits[static_cast<size_t>(dtype)]; }

bool is_wide_unsigned(DType dtype) {
  return dtype == kUint16 || dtype == kUint32 || dtype == kUint64;
}

std::string bare_name(std::string_view text) {
  std::string name = fold_name(text);
  for (const std::string_view prefix : {"acl", "dt", "torch.", "numpy.", "np."}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  return name;
}

const std::map<std::string, DType>& spellings() {
  static const auto table = [] {
    std::map<std::string, DType> result;
    for (const DType dtype : all_dtypes()) {
      result[name_of(dtype)] = dtype;
      for (const std::string& alias : split(traits_of(dtype).aliases, " ")) result[alias] = dtype;
    }
    return result;
  }();
  return table;
}

}  // namespace

const DTypes& all_dtypes() {
  static const DTypes all = {kBool,  kInt8,   kUint8, kInt16,     kUint16,
                             kInt32, kUint32, kInt64, kUint64,    kFp16,
                             kBf16,  kFp32,   kFp64,  kComplex64, kComplex128};
  return all;
}

DTypes operator+(DTypes a, const DTypes& b) {
  a.insert(a.end(), b.begin(), b.end());
  std::ranges::sort(a);
  return a;
}

bool contains(const DTypes& dtypes, DType dtype) { return std::ranges::count(dtypes, dtype) > 0; }

std::string name_of(DType dtype) { return std::string(traits_of(dtype).name); }
size_t size_of(DType dtype) { return traits_of(dtype).size; }
Kind kind_of(DType dtype) { return traits_of(dtype).kind; }
int acl_code_of(DType dtype) { return traits_of(dtype).acl_code; }

std::string names_of(const DTypes& dtypes) {
  std::vector<std::string> names(dtypes.size());
  std::ranges::transform(dtypes, names.begin(), name_of);
  return join(names, " ");
}

DType part_of(DType dtype) {
  if (dtype == kComplex64) return kFp32;
  return dtype == kComplex128 ? kFp64 : dtype;
}

const FloatFormat& format_of(DType dtype) {
  switch (part_of(dtype)) {
    case kFp16:
      return kFp16Format;
    case kBf16:
      return kBf16Format;
    case kFp32:
      return kFp32Format;
    case kFp64:
      return kFp64Format;
    default:
      throw std::logic_error(name_of(dtype) + " is not a floating type");
  }
}

Number lowest_of(DType dtype) {
  if (!is_integral(dtype)) return -format_of(dtype).max;
  if (dtype == kBool || dtype == kUint8 || is_wide_unsigned(dtype)) return 0;
  return -std::ldexp(1.0L, static_cast<int>(8 * size_of(dtype) - 1));
}

Number highest_of(DType dtype) {
  if (!is_integral(dtype)) return format_of(dtype).max;
  if (dtype == kBool) return 1;
  return lowest_of(dtype) + (std::ldexp(1.0L, static_cast<int>(8 * size_of(dtype))) - 1);
}

bool holds(DType dtype, Number value) {
  if (!is_integral(dtype)) return std::isnan(value) || format_of(dtype).round(value) == value;
  return value == std::floor(value) && value >= lowest_of(dtype) && value <= highest_of(dtype);
}

bool is_dtype(std::string_view text) { return spellings().contains(bare_name(text)); }

DType parse_dtype(std::string_view text) {
  if (is_dtype(text)) return spellings().at(bare_name(text));
  std::vector<std::string> known = split(names_of(all_dtypes()), " ");
  for (const auto& spelling : spellings()) known.push_back(spelling.first);
  throw unknown_name("dtype", text, known);
}

std::optional<DType> promote(DType a, DType b) {
  if (a == b) return a;
  if (is_wide_unsigned(a) || is_wide_unsigned(b)) return std::nullopt;
  const auto [lesser, greater] = std::minmax(a, b);
  if (lesser == kInt8 && greater == kUint8) return kInt16;
  if (lesser == kFp16 && greater == kBf16) return kFp32;
  if (lesser == kFp64 && greater == kComplex64) return kComplex128;
  return greater;
}

}  // namespace opgauge
