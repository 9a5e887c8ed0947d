#include "base/hash.h"

#include <gmock/gmock.h>

#include <vector>

namespace opgauge {
namespace {

// As a kernel would that negates some of its fp32 inputs.
TEST(Hash, SignFlipsInTwoWordsDoNotCancel) {
  constexpr uint64_t kSigns = 0x8000000080000000;
  std::vector<uint64_t> words(64);
  for (size_t i = 0; i < words.size(); ++i) words[i] = random_word(7, i);
  const uint64_t before = hash_bytes(std::as_bytes(std::span(words)));
  for (size_t a = 0; a < words.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      std::vector<uint64_t> changed = words;
      changed[a] ^= kSigns;
      changed[b] ^= kSigns;
      ASSERT_NE(hash_bytes(std::as_bytes(std::span(changed))), before) << a << " " << b;
    }
  }
}

}  // namespace
}  // namespace opgauge
