// A pack is a vector of neighbouring elements that move in one access.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "cuda/portable.h"

namespace aclnn::cuda {

constexpr int kPackBytes = 16;

// The widest access holds this many elements of T.
template <class T>
constexpr int kWidth = kPackBytes / sizeof(T);

// A pack holds whole words, so that nothing waits for a load in order to unpack it before it is
// needed.
template <class T, int kCount = kWidth<T>>
struct alignas(sizeof(T) * kCount) Pack {
  using Values = std::array<T, kCount>;
  using Word = std::conditional_t<(sizeof(Values) < 4), uint16_t, uint32_t>;

  std::array<Word, sizeof(Values) / sizeof(Word)> words;

  ACLNN_INLINE static Pack of(const Values& values) { return std::bit_cast<Pack>(values); }
  ACLNN_INLINE Values values() const { return std::bit_cast<Values>(*this); }
};

template <class T>
ACLNN_INLINE T load(void* address) {
  return *aligned_as<T>(address);
}

template <class T>
ACLNN_INLINE void store(void* address, T value) {
  *aligned_as<T>(address) = value;
}

// This fills a pack with one element.
template <class T>
ACLNN_INLINE Pack<T> load_broadcast(void* address) {
  const auto value = load<T>(address);
  typename Pack<T>::Values values;
  ACLNN_UNROLL
  for (int i = 0; i < kWidth<T>; ++i) values[i] = value;
  return Pack<T>::of(values);
}

}  // namespace aclnn::cuda
