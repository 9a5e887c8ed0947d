#include "tensor/element.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <type_traits>

namespace opgauge {
namespace {

static_assert(std::endian::native == std::endian::little, "encode() puts the bits in low bytes");

// Storage types. The floating ones are constructed from a value that they hold exactly.
struct Fp16 {
  uint16_t bits;

  static Fp16 from(double value) {
    const double magnitude = std::abs(value);
    const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
    if (std::isnan(value)) return {0x7E00};
    if (std::isinf(value)) return {uint16_t(sign | 0x7C00)};
    if (magnitude < 0x1p-14) return {uint16_t(sign | static_cast<uint64_t>(magnitude * 0x1p24))};
    return {uint16_t(sign | std::bit_cast<uint64_t>(magnitude * 0x1p-1008) >> 42)};
  }

  explicit operator double() const {
    const uint64_t rest = bits & 0x7FFFU;
    double magnitude = rest == 0x7C00 ? HUGE_VAL : NAN;
    if (rest < 0x400) {
      magnitude = static_cast<double>(rest) * 0x1p-24;
    } else if (rest < 0x7C00) {
      magnitude = std::bit_cast<double>(rest << 42) * 0x1p1008;
    }
    return std::bit_cast<double>(std::bit_cast<uint64_t>(magnitude) | (bits ^ rest) << 48);
  }
};

struct Bf16 {
  uint16_t bits;

  static Bf16 from(double value) {
    return {uint16_t(std::bit_cast<uint32_t>(static_cast<float>(value)) >> 16)};
  }
  explicit operator double() const { return std::bit_cast<float>(uint32_t{bits} << 16); }
};

template <class Visitor>
void visit_part_type(DType dtype, Visitor visit) {
  // clang-format off
  switch (part_of(dtype)) {
    case DType::kBool:
    case DType::kUint8: return visit(uint8_t{});
    case DType::kInt8: return visit(int8_t{});
    case DType::kInt16: return visit(int16_t{});
    case DType::kUint16: return visit(uint16_t{});
    case DType::kInt32: return visit(int32_t{});
    case DType::kUint32: return visit(uint32_t{});
    case DType::kInt64: return visit(int64_t{});
    case DType::kUint64: return visit(uint64_t{});
    case DType::kFp16: return visit(Fp16{});
    case DType::kBf16: return visit(Bf16{});
    case DType::kFp32: return visit(float{});
    default: return visit(double{});
  }
  // clang-format on
}

template <class Real, class Part>
Real load(const std::byte* bytes, size_t index) {
  Part part;
  std::memcpy(&part, bytes + index * sizeof part, sizeof part);
  if constexpr (std::is_class_v<Part>) {
    return static_cast<double>(part);
  } else {
    return static_cast<Real>(part);
  }
}

// A fixed size turns each memcpy into one move.
template <class Visitor>
void visit_size(size_t size, Visitor visit) {
  // clang-format off
  switch (size) {
    case 1: return visit(std::integral_constant<size_t, 1>{});
    case 2: return visit(std::integral_constant<size_t, 2>{});
    case 4: return visit(std::integral_constant<size_t, 4>{});
    case 8: return visit(std::integral_constant<size_t, 8>{});
    default: return visit(std::integral_constant<size_t, 16>{});
  }
  // clang-format on
}

}  // namespace

template <class Real>
void decode(DType dtype, const std::byte* bytes, std::span<Value<Real>> values) {
  const bool complex = kind_of(dtype) == Kind::kComplex;
  visit_part_type(dtype, [&]<class Part>(Part) {
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] =
          complex ? Value<Real>(load<Real, Part>(bytes, 2 * i), load<Real, Part>(bytes, 2 * i + 1))
                  : Value<Real>(load<Real, Part>(bytes, i));
    }
  });
}
template void decode<double>(DType, const std::byte*, std::span<Value<double>>);
template void decode<long double>(DType, const std::byte*, std::span<Value<long double>>);

void encode_floats(DType dtype, std::span<const double> values, std::span<uint64_t> bits) {
  const FloatFormat format = format_of(dtype);
  visit_part_type(dtype, [&]<class Part>(Part part) {
    for (size_t i = 0; i < values.size(); ++i) {
      if constexpr (std::is_class_v<Part>) {
        part = Part::from(format.round(values[i]));
      } else {
        part = static_cast<Part>(values[i]);
      }
      uint64_t word = 0;
      std::memcpy(&word, &part, sizeof part);
      bits[i] = word;
    }
  });
}

void store_low_bytes(std::span<const uint64_t> words, size_t size, std::byte* to, size_t pitch) {
  visit_size(size, [&](auto fixed) {
    for (size_t i = 0; i < words.size(); ++i) {
      std::memcpy(to + i * pitch, &words[i], std::min(fixed(), sizeof(uint64_t)));
    }
  });
}

void load_low_bytes(const std::byte* from, size_t pitch, size_t size, std::span<uint64_t> words) {
  visit_size(size, [&](auto fixed) {
    for (size_t i = 0; i < words.size(); ++i) {
      uint64_t word = 0;
      std::memcpy(&word, from + i * pitch, std::min(fixed(), sizeof word));
      words[i] = word;
    }
  });
}

Number nearest_in(DType dtype, Number value) {
  if (!is_integral(dtype)) return format_of(dtype).round(value);
  if (std::isnan(value)) return 0;
  return std::clamp(std::nearbyint(value) + 0, lowest_of(dtype), highest_of(dtype));
}

uint64_t encode(DType dtype, Number value) {
  value = nearest_in(dtype, value);
  if (is_integral(dtype)) {
    return value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value))
                     : static_cast<uint64_t>(value);
  }
  // The sign of a computed NaN differs between processors.
  const double exact = std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : double(value);
  uint64_t bits = 0;
  encode_floats(dtype, {&exact, 1}, {&bits, 1});
  return bits;
}

Number neighbour_in(DType dtype, Number value, int direction) {
  if (is_integral(dtype)) return nearest_in(dtype, value + direction);
  const FloatFormat& format = format_of(dtype);
  if (std::isinf(value)) return value * direction > 0 ? value : -direction * Number(format.max);
  // Below a power of two the spacing halves, so take it a little way along.
  return format.round(value + direction * format.ulp(value + direction * format.ulp(value) / 4));
}

std::string format_value(DType dtype, Value<Number> value, int extra_digits) {
  if (is_integral(dtype)) return format_number(value.real());
  const int digits = extra_digits + 2 + static_cast<int>(-std::log10(format_of(dtype).epsilon / 2));
  if (kind_of(dtype) == Kind::kFloating) {
    return std::isnan(value.real()) ? "nan" : fmt::format("{:.{}g}", value.real(), digits);
  }
  return fmt::format("({:.{}g}{:+.{}g}j)", value.real(), digits, value.imag(), digits);
}

void gather(const std::byte* from, std::span<const int64_t> offsets, size_t size,
            std::byte* packed) {
  visit_size(size, [&](auto fixed) {
    for (size_t i = 0; i < offsets.size(); ++i) {
      std::memcpy(packed + i * fixed, from + offsets[i] * fixed, fixed);
    }
  });
}

void scatter(const std::byte* packed, std::span<const int64_t> offsets, size_t size,
             std::byte* to) {
  visit_size(size, [&](auto fixed) {
    for (size_t i = 0; i < offsets.size(); ++i) {
      std::memcpy(to + offsets[i] * fixed, packed + i * fixed, fixed);
    }
  });
}

}  // namespace opgauge
