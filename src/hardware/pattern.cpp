#include "hardware/pattern.h"

#include <fmt/format.h>

#include <bit>

#include "base/hash.h"
#include "base/numbers.h"
#include "base/vectorize.h"

namespace opgauge {
namespace {

OPGAUGE_VECTORIZE void fill_block(uint64_t* words, const uint64_t* table, uint64_t mask) {
  for (size_t i = 0; i < Pattern::kBlockWords; ++i) words[i] = table[i] ^ mask;
}

OPGAUGE_VECTORIZE bool is_whole_block(const uint64_t* words, const uint64_t* table, uint64_t mask) {
  uint64_t wrong_bits = 0;
  for (size_t i = 0; i < Pattern::kBlockWords; ++i) wrong_bits |= words[i] ^ table[i] ^ mask;
  return wrong_bits == 0;
}

}  // namespace

uint64_t Mismatch::offset() const { return 8 * first_word + std::countr_zero(written ^ read) / 8; }

std::string Mismatch::text() const {
  const uint64_t shift = 8 * (offset() % 8);
  return fmt::format("offset {:#x} ({}): wrote {:#04x}, read {:#04x}", offset(),
                     format_bytes(double(offset())), written >> shift & 0xFF, read >> shift & 0xFF);
}

Pattern::Pattern(uint64_t key) : key_(mix(key)) {
  for (size_t i = 0; i < table_.size(); ++i) table_[i] = random_word(~key_, i);
}

Pattern Pattern::inverse() const {
  Pattern result = *this;
  for (uint64_t& word : result.table_) word = ~word;
  return result;
}

void Pattern::fill(std::span<uint64_t> words, uint64_t first) const {
  for (size_t i = 0; i < words.size(); i += kBlockWords)
    fill_block(&words[i], table_.data(), random_word(key_, first + i));
}

Mismatch Pattern::compare(std::span<const uint64_t> words, uint64_t first) const {
  Mismatch found;
  for (size_t block = 0; block < words.size(); block += kBlockWords) {
    const uint64_t mask = random_word(key_, first + block);
    if (is_whole_block(&words[block], table_.data(), mask)) continue;
    for (size_t i = 0; i < kBlockWords; ++i) {
      const uint64_t written = table_[i] ^ mask;
      if (words[block + i] == written || found.words++ > 0) continue;
      found = {1, first + block + i, written, words[block + i]};
    }
  }
  return found;
}

}  // namespace opgauge
