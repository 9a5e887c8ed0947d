#include "tensor/special_values.h"

#include <array>

#include "tensor/element.h"

namespace opgauge {
namespace {

// Each magnitude is used with both signs.
std::vector<Number> floating_magnitudes(DType dtype) {
  const FloatFormat& format = format_of(dtype);
  const Number all_whole = 1 / format.epsilon;
  // clang-format off
  return {
      0, 1, HUGE_VALL, NAN, format.max, format.max / 2,
      format.min_normal * format.epsilon, neighbour_in(dtype, format.min_normal, -1),
      format.min_normal, format.epsilon,
      neighbour_in(dtype, 1, -1), neighbour_in(dtype, 1, 1), 0.1, 0.5, 1.5, 2, 3,
      all_whole - 0.5, all_whole + 1, 2 * all_whole,
      // These differ if truncated to bf16, overflow fp32's exp, or round to inf in fp16.
      1.0078, 29.25, 65520, 1e8};
  // clang-format on
}

// These lie around the ends of the narrower types, and where floating types start to skip integers.
std::vector<Number> integer_magnitudes(DType dtype) {
  const Number max = highest_of(dtype);
  // clang-format off
  return {
      0, 1, 2, 3, max - 1, max, max + 1, 127, 128, 255, 256, 257, 300, 2048, 2049, 32768, 65504,
      65536, 0x1p24L, 0x1p24L + 1, 0x1p31L, 0x1p32L, 0x1p53L, 0x1p53L + 1};
  // clang-format on
}

}  // namespace

std::vector<uint64_t> special_values(DType dtype) {
  std::vector<uint64_t> values;
  for (const Number magnitude :
       is_integral(dtype) ? integer_magnitudes(dtype) : floating_magnitudes(dtype)) {
    values.push_back(encode(dtype, magnitude));
    // An unsigned type has no negatives; the values as far below its top serve instead.
    values.push_back(
        encode(dtype, (lowest_of(dtype) == 0 ? highest_of(dtype) : -0.0L) - magnitude));
  }
  return values;
}

std::vector<uint64_t> unusual_encodings(DType dtype) {
  std::vector<uint64_t> values = special_values(dtype);
  if (dtype == DType::kBool) {
    constexpr std::array<uint64_t, 12> kBytes = {0, 1, 2, 3, 0, 4, 0x10, 0x7F, 0, 0x80, 0xFE, 0xFF};
    for (size_t i = 0; i < values.size(); ++i) values[i] = kBytes.at(i % kBytes.size());
  } else if (!is_integral(dtype)) {
    const uint64_t sign = encode(dtype, -0.0L);
    const uint64_t infinity = encode(dtype, HUGE_VALL);
    const uint64_t quiet = encode(dtype, NAN) ^ infinity;
    // The NaNs replace the last values, so the zeros, ones and infinities stay to meet them.
    auto value = values.rbegin();
    for (const uint64_t payload : {quiet, quiet + 1, 2 * quiet - 1, uint64_t{1}, quiet - 1}) {
      *value++ = infinity | payload;
      *value++ = sign | infinity | payload;
    }
  }
  return values;
}

}  // namespace opgauge
