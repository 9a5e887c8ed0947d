#include "numbers.h"

#include <algorithm>
#include <cmath>

namespace aclnn::test {
namespace {

struct Format {
  int fraction_bits;
  int bias;
};

Format format_of(aclDataType dtype) {
  if (dtype == ACL_FLOAT16) return {10, 15};
  if (dtype == ACL_BF16) return {7, 127};
  if (dtype == ACL_FLOAT || dtype == ACL_COMPLEX64) return {23, 127};
  return {52, 1023};
}

int width_of(aclDataType dtype) { return 8 * static_cast<int>(aclDataTypeSize(dtype)); }

bool is_signed_integer(aclDataType dtype) {
  return dtype == ACL_INT8 || dtype == ACL_INT16 || dtype == ACL_INT32 || dtype == ACL_INT64;
}

int exponent_of(Format format, Number value) {
  return value == 0 ? 1 - format.bias : std::max(std::ilogb(value), 1 - format.bias);
}

}  // namespace

bool is_float(aclDataType dtype) { return std::ranges::count(kFloats, dtype) > 0; }

bool is_complex(aclDataType dtype) { return dtype == ACL_COMPLEX64 || dtype == ACL_COMPLEX128; }

Number largest(aclDataType dtype) {
  const Format format = format_of(dtype);
  return std::ldexp(2 - std::ldexp(1.0L, -format.fraction_bits), format.bias);
}

Number ulp(aclDataType dtype, Number value) {
  const Format format = format_of(dtype);
  return std::ldexp(1.0L, exponent_of(format, value) - format.fraction_bits);
}

Number round_to(aclDataType dtype, Number value) {
  if (!std::isfinite(value)) return value;
  const Number spacing = ulp(dtype, value);
  const Number rounded = std::rint(value / spacing) * spacing;
  return std::abs(rounded) > largest(dtype) ? std::copysign(kInf, value) : rounded;
}

Number decode(aclDataType dtype, uint64_t bits) {
  const int unused = 64 - width_of(dtype);
  const auto top_aligned = static_cast<int64_t>(bits << unused);
  if (is_signed_integer(dtype)) return top_aligned >> unused;
  if (!is_float(dtype)) return bits << unused >> unused;

  const auto [fraction_bits, bias] = format_of(dtype);
  const uint64_t one = uint64_t{1} << fraction_bits;
  const uint64_t fraction = bits & (one - 1);
  const auto exponent = static_cast<int>((bits >> fraction_bits) & (2 * bias + 1));
  Number magnitude = fraction == 0 ? kInf : kNan;
  if (exponent <= 2 * bias) {
    magnitude = std::ldexp(static_cast<Number>(exponent == 0 ? fraction : one + fraction),
                           std::max(exponent, 1) - bias - fraction_bits);
  }
  return top_aligned < 0 ? -magnitude : magnitude;
}

uint64_t encode(aclDataType dtype, Number value) {
  if (!is_float(dtype)) {
    return value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value))
                     : static_cast<uint64_t>(value);
  }
  const Format format = format_of(dtype);
  const uint64_t sign = std::signbit(value) ? uint64_t{1} << (width_of(dtype) - 1) : 0;
  const uint64_t one = uint64_t{1} << format.fraction_bits;
  const uint64_t infinity = (2 * format.bias + 1) * one;
  value = std::abs(round_to(dtype, value));
  if (std::isnan(value)) return sign | infinity | (one / 2);
  if (std::isinf(value)) return sign | infinity;
  const uint64_t binades = exponent_of(format, value) + format.bias - 1;
  return sign | (binades * one + static_cast<uint64_t>(value / ulp(dtype, value)));
}

Number ulp_error(aclDataType dtype, Number result, Number exact) {
  const Number rounded = round_to(dtype, exact);
  if (std::isnan(rounded)) return std::isnan(result) ? 0 : kInf;
  if (std::isinf(rounded) || !std::isfinite(result)) return result == rounded ? 0 : kInf;
  return std::abs(result - exact) / ulp(dtype, exact);
}

bool identical(Number a, Number b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

Numbers special_values(aclDataType dtype) {
  if (dtype == ACL_BOOL) return {0, 1, 2, 128, 255};
  Numbers values;
  if (is_float(dtype)) {
    const Number tiny = ulp(dtype, 0);
    for (const Number value :
         {0.0L, tiny, 3 * tiny, 0.1L, 0.5L, 1.0L, 1 + ulp(dtype, 1), 2.5L, 256.0L, 2048.0L, 0x1p24L,
          0x1p53L, largest(dtype) / 2, largest(dtype), kInf, kNan}) {
      values.push_back(round_to(dtype, value));
      values.push_back(round_to(dtype, -value));
    }
    return values;
  }
  // Each side of where some type runs out of bits.
  for (const int bit : {0, 7, 8, 11, 15, 16, 24, 31, 53, 63}) {
    for (const uint64_t bits :
         {(uint64_t{1} << bit) - 1, uint64_t{1} << bit, (uint64_t{1} << bit) + 1}) {
      values.push_back(decode(dtype, bits));
      values.push_back(decode(dtype, -bits));
    }
  }
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

Numbers random_patterns(aclDataType dtype, size_t count, Random& random) {
  Numbers values(count);
  for (Number& value : values) value = decode(dtype, random());
  return values;
}

Numbers random_uniform(aclDataType dtype, size_t count, Number limit, Random& random) {
  Numbers values(count);
  for (Number& value : values) {
    value = decode(dtype, encode(dtype, static_cast<int64_t>(random()) * 0x1p-63L * limit));
  }
  return values;
}

Numbers all_patterns(aclDataType half_type) {
  Numbers values(65536);
  for (size_t bits = 0; bits < values.size(); ++bits) values[bits] = decode(half_type, bits);
  return values;
}

Exact::Exact(Number value, mpfr_prec_t precision) {
  mpfr_init2(&value_, precision);
  mpfr_set_ld(&value_, value, MPFR_RNDN);
}

}  // namespace aclnn::test
