#pragma once

#include <cstdint>
#include <string_view>

namespace opgauge {

// This is SplitMix64's output function, a bijection in which each input bit reaches every output
// bit.
constexpr uint64_t mix(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

inline constexpr uint64_t kGoldenGamma = 0x9E3779B97F4A7C15;

// This gives word number `counter` of the random stream named by `key`, and needs no state.
constexpr uint64_t random_word(uint64_t key, uint64_t counter) {
  return mix(key + (counter + 1) * kGoldenGamma);
}

// Unlike std::hash, this is the same on every machine.
constexpr uint64_t hash_text(uint64_t key, std::string_view text) {
  for (const char c : text) key = random_word(key, static_cast<unsigned char>(c));
  return key;
}

}  // namespace opgauge
