#include "check/input_data.h"

#include <algorithm>

#include "base/hash.h"

namespace opgauge {
namespace {

Generator make_generator(const Case& test, const Operand& operand, uint64_t seed) {
  const std::vector<const Operand*> inputs = test.inputs();
  const auto ordinal = static_cast<int>(std::ranges::find(inputs, &operand) - inputs.begin());
  const std::string identity =
      name_of(operand.dtype) + "/" + format_shape(operand.shape) + "/" + format_data(operand.data);
  return {operand.dtype, operand.data, hash_text(random_word(seed, ordinal), identity), ordinal};
}

}  // namespace

InputData::InputData(const Case& test, const Operand& operand, uint64_t seed)
    : dtype(operand.dtype),
      generator(make_generator(test, operand, seed)),
      keys(make_view(operand.shape, {})),
      stored(operand.view()),
      stored_keys(keys) {
  if (!stored.is_nested()) {
    keys = operand.view();
    stored = stored_keys = make_view({keys.storage_size()}, {});
  }
  if (operand.data.form != DataSpec::Form::kBits) return;
  // A tensor that exists has under 2^47 elements, so this cannot overflow.
  const int64_t skipped = static_cast<int64_t>(operand.data.first) * element_count(operand.shape);
  keys.offset += skipped;
  stored_keys.offset += skipped;
}

}  // namespace opgauge
