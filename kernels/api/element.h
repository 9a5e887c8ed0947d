// Each dtype has a C++ type here, with conversions between them. Everything is constexpr, so
// device code can call it.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace aclnn {

// This is not `bool`, since a tensor may hold any byte, and all but 0 mean true.
struct Bool {
  uint8_t byte;
};

struct Float16 {
  static constexpr uint16_t kInfinity = 0x7c00;
  uint16_t bits;
};

struct BFloat16 {
  static constexpr uint16_t kInfinity = 0x7f80;
  uint16_t bits;
};

template <class T>
struct Complex {
  T real;
  T imag;
};

template <class T>
concept HalfType = std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;
template <class T>
concept ComplexType = std::is_same_v<T, Complex<float>> || std::is_same_v<T, Complex<double>>;

constexpr float to_float(BFloat16 value) {
  return std::bit_cast<float>(uint32_t{value.bits} << 16);
}

constexpr float to_float(Float16 value) {
  const uint32_t sign = (value.bits & 0x8000U) << 16;
  const uint32_t magnitude = value.bits & 0x7fffU;
  const uint32_t rebias = magnitude >= Float16::kInfinity ? 255 - 31 : 127 - 15;
  const uint32_t normal = (magnitude << 13) + (rebias << 23);
  const float subnormal = static_cast<float>(value.bits & 0x3ff) * 0x1p-24F;
  return std::bit_cast<float>(sign |
                              (magnitude < 0x400 ? std::bit_cast<uint32_t>(subnormal) : normal));
}

constexpr uint32_t shift_right_to_nearest_even(uint32_t value, uint32_t shift) {
  return (value + (1U << (shift - 1)) - 1 + ((value >> shift) & 1)) >> shift;
}

constexpr BFloat16 to_bfloat16(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const bool nan = (bits & 0x7fffffff) > 0x7f800000;
  return {static_cast<uint16_t>(nan ? (bits >> 16) | 0x40 : shift_right_to_nearest_even(bits, 16))};
}

constexpr Float16 to_float16(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t magnitude = bits & 0x7fffffff;
  const uint32_t exponent = magnitude >> 23;
  uint32_t result = 0;
  if (magnitude > 0x7f800000) {
    result = 0x7e00 | ((magnitude >> 13) & 0x3ff);
  } else if (exponent >= 127 + 16) {
    result = Float16::kInfinity;
  } else if (exponent >= 127 - 14) {
    result = shift_right_to_nearest_even(magnitude - ((127 - 15) << 23), 13);
  } else if (exponent >= 127 - 25) {
    result = shift_right_to_nearest_even((magnitude & 0x7fffff) | 0x800000, 126 - exponent);
  }
  return {static_cast<uint16_t>(((bits >> 16) & 0x8000) | result)};
}

// A conversion rounds to nearest even. As in PyTorch, a 16-bit float is reached by way of fp32.
template <class To, class From>
constexpr To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (std::is_same_v<From, Bool>) {
    return value.byte != 0 ? convert<To>(uint8_t{1}) : To{};
  } else if constexpr (HalfType<From>) {
    return convert<To>(to_float(value));
  } else if constexpr (ComplexType<From> && ComplexType<To>) {
    return {convert<decltype(To::real)>(value.real), convert<decltype(To::imag)>(value.imag)};
  } else if constexpr (ComplexType<From>) {
    return convert<To>(value.real);
  } else if constexpr (ComplexType<To>) {
    return {convert<decltype(To::real)>(value), 0};
  } else if constexpr (std::is_same_v<To, Bool>) {
    return {value != 0};
  } else if constexpr (std::is_same_v<To, Float16>) {
    return to_float16(static_cast<float>(value));
  } else if constexpr (std::is_same_v<To, BFloat16>) {
    return to_bfloat16(static_cast<float>(value));
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace aclnn
