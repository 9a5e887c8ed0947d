#include "backend/output_scan.h"

#include <cstring>

#include "backend/checksum.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "base/vectorize.h"
#include "tensor/element.h"

namespace opgauge {
namespace {

// Of an element that has several words, the last one counts.
template <size_t kSize>
OPGAUGE_VECTORIZE int64_t count_filler(const std::byte* bytes, size_t count, std::byte filler) {
  using Word = Unsigned<kSize>;
  constexpr size_t kWordsEach = kSize / sizeof(Word);
  const auto filler_word = static_cast<Word>(Word(~Word{0}) / 0xFF * static_cast<uint64_t>(filler));
  std::conditional_t<sizeof(Word) == 1, uint16_t, Word> found = 0;
  static_assert(kBlockElements <= UINT16_MAX);
  for (size_t i = 1; i <= count; ++i) {
    Word word = 0;
    std::memcpy(&word, bytes + (i * kWordsEach - 1) * sizeof word, sizeof word);
    found += word == filler_word ? 1 : 0;
  }
  return static_cast<int64_t>(found);
}

}  // namespace

OutputScan scan_output(const Operand& output, const DeviceTensor& tensor, std::byte filler,
                       const BlockVisitor& visit, DeviceTensor::Effort effort) {
  struct alignas(64) Sums : OutputScan {};
  std::vector<Sums> slots(Pipeline::slot_count());
  const size_t size = size_of(output.dtype);
  const auto examine = [&](const DeviceTensor::Block& block) {
    // The checksums of the blocks are summed, so they can come in any order.
    const uint64_t checksum =
        random_word(checksum_of({block.bytes, block.count * size}), block.position);
    Sums& sums = slots[block.slot];
    sums.checksum += checksum;
    sums.still_filler += visit_size(
        size, [&](auto fixed) { return count_filler<fixed>(block.bytes, block.count, filler); });
    if (visit && visit(block)) sums.steady_checksum += checksum;
  };
  OutputScan scan{.stray_write = tensor.read(examine, effort)};
  for (const Sums& sums : slots) {
    scan.checksum += sums.checksum;
    scan.steady_checksum += sums.steady_checksum;
    scan.still_filler += sums.still_filler;
  }
  return scan;
}

uint64_t checksum_of(std::span<const OutputScan> scans) {
  uint64_t checksum = 0;
  for (const OutputScan& scan : scans) checksum = mix(checksum) + scan.checksum;
  return checksum;
}

}  // namespace opgauge
