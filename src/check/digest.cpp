#include "check/digest.h"

#include <array>
#include <cstring>

#include "base/hash.h"
#include "base/vectorize.h"
#include "tensor/element.h"

namespace opgauge {
namespace {

template <size_t kSize>
OPGAUGE_VECTORIZE uint64_t sum_of_hashes(const std::byte* bytes, std::span<const int64_t> indexes) {
  using Word = Unsigned<kSize>;
  constexpr size_t kWordsEach = kSize / sizeof(Word);
  uint64_t sum = 0;
  for (size_t i = 0; i < indexes.size(); ++i) {
    for (size_t part = 0; part < kWordsEach; ++part) {
      Word word = 0;
      std::memcpy(&word, bytes + (i * kWordsEach + part) * sizeof word, sizeof word);
      sum += random_word(word ^ mix(part), indexes[i]);
    }
  }
  return sum;
}

}  // namespace

void Digest::add(const DeviceTensor::Block& block) {
  alignas(64) std::array<int64_t, kBlockElements> buffer;
  const std::span indexes(buffer.data(), block.count);
  indexes_.fill(block.position, indexes);
  sums_[block.slot].value +=
      visit_size(size_, [&](auto fixed) { return sum_of_hashes<fixed>(block.bytes, indexes); });
}

uint64_t Digest::value() const {
  uint64_t total = 0;
  for (const Sum& sum : sums_) total += sum.value;
  return total;
}

}  // namespace opgauge
