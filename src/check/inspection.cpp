#include "check/inspection.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "base/hash.h"

namespace opgauge {

Inspection inspect(const DeviceTensor& tensor, const Operand& output, std::byte filler,
                   Judge* judge) {
  const size_t size = size_of(output.dtype);
  const size_t word_size = std::min(size, sizeof(uint64_t));
  uint64_t filler_word = 0;
  std::memset(&filler_word, static_cast<int>(filler), word_size);
  const Indexer indexer(output.view(), make_view(output.shape, {}));
  std::atomic<uint64_t> digest = 0;
  std::atomic<int64_t> still_filler = 0;
  const auto visit = [&](const DeviceTensor::Block& block) {
    if (judge != nullptr) judge->add(block);
    std::array<int64_t, kBlockElements> indexes;
    std::array<uint64_t, kBlockElements> words;
    indexer.fill(block.position, {indexes.data(), block.count});

    uint64_t sum = 0;
    for (size_t part = 0; part < size / word_size; ++part) {
      load_low_bytes(block.bytes + part * word_size, size, word_size, {words.data(), block.count});
      sum += hash_words({words.data(), block.count}, indexes, mix(part));
    }
    digest += sum;
    still_filler += std::count(words.begin(), words.begin() + block.count, filler_word);
  };
  std::optional<std::string> stray_write = tensor.read(visit);
  return {digest, still_filler, std::move(stray_write)};
}

}  // namespace opgauge
