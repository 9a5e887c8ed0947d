#include "base/hash.h"

#include <cstring>

#include "base/vectorize.h"

namespace opgauge {

// Each word needs the full mix: with one round of it, the sign flips of two words often cancel.
OPGAUGE_VECTORIZE uint64_t hash_bytes(std::span<const std::byte> bytes) {
  const size_t whole_words = bytes.size() / sizeof(uint64_t);
  uint64_t sum = 0;
  for (size_t i = 0; i < whole_words; ++i) {
    uint64_t word = 0;
    std::memcpy(&word, &bytes[i * sizeof word], sizeof word);
    sum += random_word(word, i);
  }
  for (size_t i = whole_words * sizeof(uint64_t); i < bytes.size(); ++i)
    sum += random_word(static_cast<uint64_t>(bytes[i]), i);
  return sum;
}

}  // namespace opgauge
