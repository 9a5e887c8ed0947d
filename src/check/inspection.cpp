#include "check/inspection.h"

#include <cstring>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/vectorize.h"
#include "ops/expected.h"

namespace opgauge {
namespace {

struct Findings {
  uint64_t digest = 0;
  int64_t still_filler = 0;
};

// The digest changes if any one word does. It is a sum, so blocks can come in any order.
template <class Word, size_t kWordsEach = 1>
OPGAUGE_VECTORIZE Findings examine(const DeviceTensor::Block& block, const int64_t* indexes,
                                   std::byte filler) {
  const uint64_t filler_word = Word(~Word{0}) / 0xFF * static_cast<uint64_t>(filler);
  const std::byte* bytes = block.bytes;
  uint64_t digest = 0;
  int64_t still_filler = 0;
  for (size_t i = 0, count = block.count; i < count; ++i) {
    Word word = 0;
    for (size_t part = 0; part < kWordsEach; ++part) {
      std::memcpy(&word, bytes + (i * kWordsEach + part) * sizeof word, sizeof word);
      digest += random_word(word ^ mix(part), indexes[i]);
    }
    still_filler += word == filler_word ? 1 : 0;
  }
  return {digest, still_filler};
}

Findings examine(const DeviceTensor::Block& block, size_t size, const int64_t* indexes,
                 std::byte filler) {
  if (size == 1) return examine<uint8_t>(block, indexes, filler);
  if (size == 2) return examine<uint16_t>(block, indexes, filler);
  if (size == 4) return examine<uint32_t>(block, indexes, filler);
  if (size == 8) return examine<uint64_t>(block, indexes, filler);
  return examine<uint64_t, 2>(block, indexes, filler);
}

}  // namespace

Inspection inspect(const DeviceTensor& tensor, const Operand& output, std::byte filler,
                   Grader* grader) {
  const size_t size = size_of(output.dtype);
  const Indexer indexer(output.view(), make_view(output.shape, {}));
  struct alignas(64) Sums : Findings {};
  std::vector<Sums> slots(Pipeline::slot_count());
  Inspection inspection;
  inspection.stray_write = tensor.read([&](const DeviceTensor::Block& block) {
    PerElement<int64_t> indexes;
    indexer.fill(block.position, {indexes.data(), block.count});
    const Findings found = examine(block, size, indexes.data(), filler);
    slots[block.slot].digest += found.digest;
    slots[block.slot].still_filler += found.still_filler;
    if (grader != nullptr) grader->add(block);
  });
  for (const Findings& found : slots) {
    inspection.digest += found.digest;
    inspection.still_filler += found.still_filler;
  }
  return inspection;
}

}  // namespace opgauge
