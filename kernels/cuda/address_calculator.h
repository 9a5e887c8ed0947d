// An AddressCalculator turns a thread's index into addresses, like PyTorch's OffsetCalculator.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "api/plan.h"
#include "cuda/portable.h"

namespace aclnn::cuda {

// This divides by multiplying and shifting. It is exact for divisors up to 2^31 and dividends below
// 2^31.
class IntDivider {
 public:
  IntDivider() = default;
  explicit IntDivider(uint32_t value)
      : value_(value),
        shift_(std::bit_width(value - 1)),
        multiplier_((((uint64_t{1} << shift_) - value) << 32) / value + 1) {}

  ACLNN_INLINE uint32_t value() const { return value_; }

  ACLNN_INLINE uint32_t quotient(uint32_t dividend) const {
    return (static_cast<uint32_t>(uint64_t{dividend} * multiplier_ >> 32) + dividend) >> shift_;
  }

  ACLNN_INLINE uint32_t remainder(uint32_t dividend) const {
    return dividend - quotient(dividend) * value_;
  }

 private:
  uint32_t value_ = 1;
  uint32_t shift_ = 0;
  uint32_t multiplier_ = 1;
};

// This holds one value for the output and one for each input.
template <class T, int kInputs = kMaxInputs>
struct PerOperand {
  T out;
  std::array<T, kInputs> inputs;
};

template <int kInputs>
using Addresses = PerOperand<std::byte*, kInputs>;
using ByteStrides = PerOperand<int64_t>;

// This moves addresses, or offsets in bytes.
template <class T, int kInputs>
ACLNN_INLINE PerOperand<T, kInputs> advance(PerOperand<T, kInputs> addresses,
                                            const ByteStrides& strides, uint32_t steps) {
  addresses.out += strides.out * steps;
  ACLNN_UNROLL
  for (int k = 0; k < kInputs; ++k) addresses.inputs[k] += strides.inputs[k] * steps;
  return addresses;
}

// The grid is row-major and has fewer than 2^31 cells, each an element, a pack or a tile. Offsets
// are 64-bit.
struct AddressCalculator {
  int rank = 0;
  uint32_t cells = 0;
  std::array<IntDivider, kMaxRank> shape{};
  std::array<ByteStrides, kMaxRank> strides{};
  Addresses<kMaxInputs> origin{};

  // The cells are `first`, `first + spacing` and so on. Past the last cell, the first dimension
  // runs on.
  template <int kInputs, uint32_t kCells>
  ACLNN_INLINE std::array<Addresses<kInputs>, kCells> at_each(uint32_t first,
                                                              uint32_t spacing) const {
    std::array<Addresses<kInputs>, kCells> addresses{};
    std::array<uint32_t, kCells> outer{};
    ACLNN_UNROLL
    for (uint32_t i = 0; i < kCells; ++i) {
      outer[i] = first + i * spacing;
      addresses[i].out = origin.out;
      ACLNN_UNROLL
      for (int k = 0; k < kInputs; ++k) addresses[i].inputs[k] = origin.inputs[k];
    }
    ACLNN_NO_UNROLL
    for (int dim = rank - 1; dim > 0; --dim) {
      ACLNN_UNROLL
      for (uint32_t i = 0; i < kCells; ++i) {
        addresses[i] = advance(addresses[i], strides[dim], shape[dim].remainder(outer[i]));
        outer[i] = shape[dim].quotient(outer[i]);
      }
    }
    ACLNN_UNROLL
    for (uint32_t i = 0; i < kCells; ++i)
      addresses[i] = advance(addresses[i], strides[0], outer[i]);
    return addresses;
  }

  template <int kInputs>
  ACLNN_INLINE Addresses<kInputs> at(uint32_t cell) const {
    return at_each<kInputs, 1>(cell, 0)[0];
  }

  // This adds the origin last, for addresses that may go to a call. With at(), nvcc would do each
  // step twice, once for global addresses and once for the generic ones that a call takes.
  template <int kInputs>
  ACLNN_INLINE Addresses<kInputs> at_by_offsets(uint32_t cell) const {
    PerOperand<int64_t, kInputs> offsets{};
    ACLNN_NO_UNROLL
    for (int dim = rank - 1; dim > 0; --dim) {
      offsets = advance(offsets, strides[dim], shape[dim].remainder(cell));
      cell = shape[dim].quotient(cell);
    }
    offsets = advance(offsets, strides[0], cell);
    Addresses<kInputs> addresses{.out = origin.out + offsets.out, .inputs = {}};
    ACLNN_UNROLL
    for (int k = 0; k < kInputs; ++k) addresses.inputs[k] = origin.inputs[k] + offsets.inputs[k];
    return addresses;
  }
};

}  // namespace aclnn::cuda
