#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>

#include "tensor/dtype.h"

// These convert between the bytes of elements and the values that the golden model computes with.
namespace opgauge {

// At most this many elements are generated or judged at once, so that they stay in the cache.
inline constexpr size_t kBlockElements = 1024;

// This is room for a block of the widest type.
using BlockBytes = std::array<std::byte, kBlockElements * 16>;

// A Value is any element. A real type leaves the imaginary part 0.
template <class Real>
using Value = std::complex<Real>;

// This gives `visit` an element's size as a constant, which turns each memcpy into one move.
template <class Visitor>
auto visit_size(size_t size, Visitor visit) {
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

// This is the word for an element of a size. An element of 16 bytes takes two words.
template <size_t Size>
using Unsigned = std::tuple_element_t<std::min<size_t>(std::bit_width(Size) - 1, 3),
                                      std::tuple<uint8_t, uint16_t, uint32_t, uint64_t>>;

// This reads packed elements: their real parts, or as part 1 the imaginary ones of a complex type.
// `Real` is double or long double, and must hold the type exactly. A bool reads as its byte, so
// that a result other than 0 and 1 is seen.
template <class Real>
void decode(DType dtype, const std::byte* bytes, std::span<Real> values, size_t part = 0);

// This gives the bits of the nearest value of a real type. An integer saturates, and takes 0 for
// NaN.
uint64_t encode(DType dtype, Number value);

// This is encode() for many values of a floating type.
void encode_floats(DType dtype, std::span<const double> values, std::span<uint64_t> bits);
// This does the same, and packs the elements.
void store_floats(DType dtype, std::span<const double> values, std::byte* to);

// This stores the first `size` bytes of each word, `pitch` bytes apart.
void store_low_bytes(std::span<const uint64_t> words, size_t size, std::byte* to, size_t pitch);

// This gives the value that encode() stores.
Number nearest_in(DType dtype, Number value);

// This gives the next value of a real type above (direction 1) or below (-1) a value of that type.
Number neighbour_in(DType dtype, Number value, int direction);

// The text has enough digits to tell the type's values apart. An unrounded value needs more.
std::string format_value(DType dtype, Value<Number> value, int extra_digits = 0);

// These copy elements of `size` bytes between a packed array and the given rising offsets.
void gather(const std::byte* from, std::span<const int64_t> offsets, size_t size,
            std::byte* packed);
void scatter(const std::byte* packed, std::span<const int64_t> offsets, size_t size, std::byte* to);

}  // namespace opgauge
