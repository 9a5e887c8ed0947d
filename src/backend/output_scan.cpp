#include "backend/output_scan.h"

#include <cstring>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/vectorize.h"
#include "golden/expected.h"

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

OutputScanner::OutputScanner(const Case& test_case, uint64_t seed)
    : element_size_(size_of(test_case.output().dtype)),
      indexes_(test_case.output().view(), make_view(test_case.output().shape, {})) {
  for (const Operand* operand : test_case.inputs()) {
    InputData data(test_case, *operand, seed);
    Indexer keys(test_case.output().view(), data.keys);
    inputs_.emplace_back(std::move(data), std::move(keys));
  }
}

bool OutputScanner::may_vary(const DeviceTensor::Block& block) const {
  PerElement<int64_t> buffer;
  const std::span keys(buffer.data(), block.count);
  return std::ranges::any_of(inputs_, [&](const auto& input) {
    input.second.fill(block.position, keys);
    return input.first.may_vary(keys);
  });
}

OutputScan OutputScanner::scan(const DeviceTensor& output, std::byte filler, Grader* grader,
                               Graded graded) const {
  struct alignas(64) Sums : Findings {
    uint64_t steady_digest = 0;
  };
  std::vector<Sums> slots(Pipeline::slot_count());
  OutputScan scan;
  scan.stray_write = output.read([&](const DeviceTensor::Block& block) {
    PerElement<int64_t> indexes;
    indexes_.fill(block.position, {indexes.data(), block.count});
    const Findings found = examine(block, element_size_, indexes.data(), filler);
    Sums& sums = slots[block.slot];
    sums.digest += found.digest;
    sums.still_filler += found.still_filler;
    if (grader == nullptr) return;
    const bool varies = may_vary(block);
    if (!varies) sums.steady_digest += found.digest;
    if (varies || graded == Graded::kAll) grader->add(block);
  });
  for (const Sums& sums : slots) {
    scan.digest += sums.digest;
    scan.steady_digest += sums.steady_digest;
    scan.still_filler += sums.still_filler;
  }
  return scan;
}

}  // namespace opgauge
