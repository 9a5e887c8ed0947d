#include "ops/input_data.h"

#include <algorithm>

#include "base/hash.h"
#include "base/vectorize.h"
#include "ops/probes.h"

namespace opgauge {
namespace {

Generator make_generator(const Case& test_case, const Operand& operand, uint64_t seed) {
  const std::vector<const Operand*> inputs = test_case.inputs();
  const auto ordinal = static_cast<int>(std::ranges::find(inputs, &operand) - inputs.begin());
  const std::string identity =
      name_of(operand.dtype) + "/" + format_shape(operand.shape) + "/" + format_data(operand.data);
  return {operand.dtype, operand.data, hash_text(random_word(seed, ordinal), identity), ordinal};
}

OPGAUGE_VECTORIZE bool holds_any(KeyRange a, KeyRange b, KeyRange c,
                                 std::span<const int64_t> keys) {
  int64_t held = 0;
  for (const int64_t key : keys)
    held += int64_t{a.holds(key)} + int64_t{b.holds(key)} + int64_t{c.holds(key)};
  return held > 0;
}

}  // namespace

InputData::InputData(const Case& test_case, const Operand& operand, uint64_t seed)
    : dtype(operand.dtype),
      generator(make_generator(test_case, operand, seed)),
      keys(make_view(operand.shape, {})),
      stored(operand.view()),
      stored_keys(keys),
      probes_(probe_data(test_case, operand)) {
  if (!stored.is_nested()) {
    // Elements that share an address would not cancel.
    for (auto& probe : probes_) {
      probe.second.length = std::max<int64_t>(stored.storage_size(), 1);
      probe.second.stride = 1;
    }
    keys = operand.view();
    stored = stored_keys = make_view({keys.storage_size()}, {});
  }
  if (operand.data.form == DataSpec::Form::kBits) {
    // A tensor that exists has under 2^47 elements, so this cannot overflow.
    const int64_t skipped = static_cast<int64_t>(operand.data.first) * element_count(operand.shape);
    keys.offset += skipped;
    stored_keys.offset += skipped;
  }

  // Given integers may be lengths or indexes, which no other values can replace.
  if (test_case.has_fixed_inputs() || (operand.data.is_given() && is_integral(dtype))) {
    vary(test_case.variation);
    return;
  }

  // The middle is short and lies anywhere, so a cache that samples a few bytes sees no change.
  constexpr int64_t kMostInTheMiddle = 32;
  constexpr int64_t kMostAtAnEnd = 4096;
  const int64_t count = keys.storage_size() - keys.offset;
  const auto along = static_cast<int64_t>(random_word(seed, count) % uint64_t(count / 4 + 1));
  middle_ = {keys.offset + count * 3 / 8 + along, std::min((count + 7) / 8, kMostInTheMiddle)};
  head_ = {keys.offset, std::min(count / 2, kMostAtAnEnd)};
  const int64_t last_ones = std::min(count - head_.count, kMostAtAnEnd);
  tail_ = {keys.offset + count - last_ones, last_ones};
  vary(test_case.variation);
}

void InputData::vary(Variation variation) {
  generator.shift({});
  generator.replace(std::nullopt);
  for (const auto& [its_variation, probe] : probes_) {
    if (its_variation == variation) generator.replace(probe);
  }
  if (variation == Variation::kMiddle) generator.shift({middle_});
  if (variation == Variation::kEnds) generator.shift({head_, tail_});
}

void InputData::fill_values(const Indexer& walk, int64_t position, size_t count,
                            std::byte* bytes) const {
  generator.fill(walk, position, count, bytes);
  if (dtype != DType::kBool) return;
  for (std::byte& byte : std::span(bytes, count)) byte = std::min(byte, std::byte{1});
}

bool InputData::may_vary(const Indexer& walk, int64_t position, int64_t count) const {
  if (const std::optional<int64_t> first = walk.run_at(position, count)) {
    const KeyRange run{*first, count};
    return run.overlaps(head_) || run.overlaps(middle_) || run.overlaps(tail_);
  }
  alignas(64) std::array<int64_t, kBlockElements> buffer;
  for (int64_t done = 0; done < count; done += kBlockElements) {
    const std::span some_keys(buffer.data(), std::min<size_t>(kBlockElements, count - done));
    walk.fill(position + done, some_keys);
    if (holds_any(head_, middle_, tail_, some_keys)) return true;
  }
  return false;
}

}  // namespace opgauge
