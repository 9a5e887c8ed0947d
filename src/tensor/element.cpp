#include "tensor/element.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

#include "base/vectorize.h"

namespace opgauge {
namespace {

static_assert(std::endian::native == std::endian::little, "encode() puts the bits in low bytes");

// Fp16 and Bf16 are storage types. They are made from a value that they hold exactly.
struct Fp16 {
  uint16_t bits;

  // Both conversions avoid branches, and subnormal arithmetic, which is slow.
  static Fp16 from(double value) {
    const double magnitude = std::abs(value);
    const uint64_t normal = (std::bit_cast<uint64_t>(magnitude) >> 42) - ((1023 - 15) << 10);
    const uint64_t subnormal = std::bit_cast<uint64_t>(magnitude + 0x1p28) & 0x3FF;
    const uint64_t special = magnitude == HUGE_VAL ? 0x7C00 : 0x7E00;
    const uint64_t finite = magnitude < 0x1p-14 ? subnormal : normal;
    const uint64_t sign = std::bit_cast<uint64_t>(value) >> 63 << 15;
    return {static_cast<uint16_t>(sign | (magnitude < HUGE_VAL ? finite : special))};
  }

  explicit operator double() const {
    const uint32_t rest = bits & 0x7FFFU;
    const uint32_t normal = (rest << 13) + ((rest >= 0x7C00 ? 255 - 31 : 127 - 15) << 23);
    const auto subnormal =
        std::bit_cast<uint32_t>(static_cast<float>(static_cast<int32_t>(rest)) * 0x1p-24F);
    return std::bit_cast<float>((rest < 0x400 ? subnormal : normal) | (bits ^ rest) << 16);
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

template <class Real, class Part>
OPGAUGE_VECTORIZE void decode_reals(const std::byte* __restrict bytes, std::span<Real> values) {
  for (size_t i = 0; i < values.size(); ++i) values[i] = load<Real, Part>(bytes, i);
}

// Each value takes a Word, which may be wider than a Part.
template <class Part, class Word>
OPGAUGE_VECTORIZE void encode_as(FloatFormat format, std::span<const double> values,
                                 std::byte* __restrict to) {
  for (size_t i = 0; i < values.size(); ++i) {
    Word word = 0;
    if constexpr (std::is_class_v<Part>) {
      word = Part::from(format.round(values[i])).bits;
    } else if constexpr (std::is_same_v<Part, float>) {
      word = std::bit_cast<uint32_t>(static_cast<float>(values[i]));
    } else {
      word = std::bit_cast<uint64_t>(values[i]);
    }
    std::memcpy(to + i * sizeof word, &word, sizeof word);
  }
}

template <class Word>
OPGAUGE_VECTORIZE void narrow(std::span<const uint64_t> words, std::byte* __restrict to,
                              size_t pitch) {
  const auto store = [&](size_t step) {
    for (size_t i = 0; i < words.size(); ++i) {
      const auto word = static_cast<Word>(words[i]);
      std::memcpy(to + i * step, &word, sizeof word);
    }
  };
  pitch == sizeof(Word) ? store(sizeof(Word)) : store(pitch);
}

// The offsets rise, so this shows that they have no gap.
bool are_consecutive(std::span<const int64_t> offsets) {
  return !offsets.empty() && offsets.back() - offsets.front() + 1 == std::ssize(offsets);
}

}  // namespace

template <class Real>
void decode(DType dtype, const std::byte* bytes, std::span<Real> values, size_t part) {
  visit_part_type(dtype, [&]<class Part>(Part) {
    if (kind_of(dtype) != Kind::kComplex) return decode_reals<Real, Part>(bytes, values);
    for (size_t i = 0; i < values.size(); ++i) values[i] = load<Real, Part>(bytes, 2 * i + part);
  });
}
template void decode<double>(DType, const std::byte*, std::span<double>, size_t);
template void decode<long double>(DType, const std::byte*, std::span<long double>, size_t);

void encode_floats(DType dtype, std::span<const double> values, std::span<uint64_t> bits) {
  visit_part_type(dtype, [&]<class Part>(Part) {
    if constexpr (!std::is_integral_v<Part>)
      encode_as<Part, uint64_t>(format_of(dtype), values, std::as_writable_bytes(bits).data());
  });
}

void store_floats(DType dtype, std::span<const double> values, std::byte* to) {
  visit_part_type(dtype, [&]<class Part>(Part) {
    if constexpr (!std::is_integral_v<Part>)
      encode_as<Part, Unsigned<sizeof(Part)>>(format_of(dtype), values, to);
  });
}

void store_low_bytes(std::span<const uint64_t> words, size_t size, std::byte* to, size_t pitch) {
  visit_size(size, [&](auto fixed) { narrow<Unsigned<fixed>>(words, to, pitch); });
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
  // Below a power of two the spacing halves, so the spacing is taken a little way along.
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
  if (are_consecutive(offsets)) {
    std::memcpy(packed, from + offsets.front() * size, offsets.size() * size);
    return;
  }
  visit_size(size, [&](auto fixed) {
    for (size_t i = 0; i < offsets.size(); ++i) {
      std::memcpy(packed + i * fixed, from + offsets[i] * fixed, fixed);
    }
  });
}

void scatter(const std::byte* packed, std::span<const int64_t> offsets, size_t size,
             std::byte* to) {
  if (are_consecutive(offsets)) {
    std::memcpy(to + offsets.front() * size, packed, offsets.size() * size);
    return;
  }
  visit_size(size, [&](auto fixed) {
    for (size_t i = 0; i < offsets.size(); ++i) {
      std::memcpy(to + offsets[i] * fixed, packed + i * fixed, fixed);
    }
  });
}

}  // namespace opgauge
