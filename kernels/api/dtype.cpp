#include "api/dtype.h"

#include <array>
#include <utility>

namespace aclnn {
namespace {

constexpr auto kNames = std::to_array<std::pair<aclDataType, const char*>>({
    {ACL_BOOL, "bool"},
    {ACL_INT8, "int8"},
    {ACL_UINT8, "uint8"},
    {ACL_INT16, "int16"},
    {ACL_UINT16, "uint16"},
    {ACL_INT32, "int32"},
    {ACL_UINT32, "uint32"},
    {ACL_INT64, "int64"},
    {ACL_UINT64, "uint64"},
    {ACL_FLOAT16, "fp16"},
    {ACL_BF16, "bf16"},
    {ACL_FLOAT, "fp32"},
    {ACL_DOUBLE, "fp64"},
    {ACL_COMPLEX64, "complex64"},
    {ACL_COMPLEX128, "complex128"},
});

}  // namespace

std::string name_of(aclDataType dtype) {
  for (const auto& [known, name] : kNames) {
    if (known == dtype) return name;
  }
  return "number " + std::to_string(static_cast<int>(dtype));
}

std::optional<aclDataType> promote(aclDataType a, aclDataType b) {
  if (a == b) return a;
  if (kWideUnsigned.contains(a) || kWideUnsigned.contains(b)) return std::nullopt;
  if (kind_of(a) < kind_of(b)) std::swap(a, b);
  if (a == ACL_COMPLEX64 && b == ACL_DOUBLE) return ACL_COMPLEX128;
  if (kind_of(a) != kind_of(b)) return a;
  if (size_of(a) != size_of(b)) return size_of(a) > size_of(b) ? a : b;
  // What is left is int8 with uint8, and fp16 with bf16.
  return kind_of(a) == Kind::kInteger ? ACL_INT16 : ACL_FLOAT;
}

std::string DTypeSet::names() const {
  std::string text;
  for (const auto& [dtype, name] : kNames) {
    if (!contains(dtype)) continue;
    if (!text.empty()) text += ", ";
    text += name;
  }
  return text;
}

}  // namespace aclnn

size_t aclDataTypeSize(aclDataType dataType) { return aclnn::size_of(dataType); }

float aclFloat16ToFloat(aclFloat16 value) { return aclnn::to_float(aclnn::Float16{value}); }

aclFloat16 aclFloatToFloat16(float value) { return aclnn::to_float16(value).bits; }
