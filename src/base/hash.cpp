#include "base/hash.h"

#include <cstring>

#include "base/vectorize.h"

namespace opgauge {

namespace {

constexpr uint64_t kOddFactor = 0x9E3779B97F4A7C15;

// A bijection at half the cost of mix(), and enough that changes to two words do not cancel.
uint64_t scramble(uint64_t x) {
  x = (x ^ (x >> 32)) * kOddFactor;
  return x ^ (x >> 32);
}

}  // namespace

OPGAUGE_VECTORIZE uint64_t hash_bytes(std::span<const std::byte> bytes) {
  const size_t whole_words = bytes.size() / sizeof(uint64_t);
  uint64_t sum = 0;
  for (size_t i = 0; i < whole_words; ++i) {
    uint64_t word = 0;
    std::memcpy(&word, &bytes[i * sizeof word], sizeof word);
    sum += scramble(word + i * kOddFactor);
  }
  for (size_t i = whole_words * sizeof(uint64_t); i < bytes.size(); ++i)
    sum += random_word(static_cast<uint64_t>(bytes[i]), i);
  return sum;
}

}  // namespace opgauge
