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
  if (stored.is_nested()) return;
  keys = operand.view();
  stored = stored_keys = make_view({keys.storage_size()}, {});
}

}  // namespace opgauge
