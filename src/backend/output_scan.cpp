#include "backend/output_scan.h"

#include <cstring>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/vectorize.h"

namespace opgauge {
namespace {

struct BlockSums {
  uint64_t digest = 0;
  int64_t still_filler = 0;
};

// The digest changes if any one word does. It is a sum, so blocks can come in any order.
template <class Word, size_t kWordsEach = 1>
OPGAUGE_VECTORIZE BlockSums examine(const DeviceTensor::Block& block, const int64_t* indexes,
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

BlockSums examine(const DeviceTensor::Block& block, size_t size, const int64_t* indexes,
                  std::byte filler) {
  if (size == 1) return examine<uint8_t>(block, indexes, filler);
  if (size == 2) return examine<uint16_t>(block, indexes, filler);
  if (size == 4) return examine<uint32_t>(block, indexes, filler);
  if (size == 8) return examine<uint64_t>(block, indexes, filler);
  return examine<uint64_t, 2>(block, indexes, filler);
}

}  // namespace

OutputScan scan_output(const Operand& output, const DeviceTensor& tensor, std::byte filler,
                       const BlockVisitor& visit) {
  struct alignas(64) Sums : BlockSums {
    uint64_t steady_digest = 0;
  };
  std::vector<Sums> slots(Pipeline::slot_count());
  const Indexer indexer(output.view(), make_view(output.shape, {}));
  OutputScan scan;
  scan.stray_write = tensor.read([&](const DeviceTensor::Block& block) {
    alignas(64) std::array<int64_t, kBlockElements> indexes;
    indexer.fill(block.position, {indexes.data(), block.count});
    const BlockSums found = examine(block, size_of(output.dtype), indexes.data(), filler);
    Sums& sums = slots[block.slot];
    sums.digest += found.digest;
    sums.still_filler += found.still_filler;
    if (visit && visit(block)) sums.steady_digest += found.digest;
  });
  for (const Sums& sums : slots) {
    scan.digest += sums.digest;
    scan.steady_digest += sums.steady_digest;
    scan.still_filler += sums.still_filler;
  }
  return scan;
}

uint64_t digest_of(std::span<const OutputScan> scans) {
  uint64_t digest = scans.front().digest;
  for (const OutputScan& scan : scans.subspan(1)) digest = mix(digest) + scan.digest;
  return digest;
}

}  // namespace opgauge
