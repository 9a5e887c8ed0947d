#include "ops/tensor_files.h"

#include <cstring>
#include <numeric>

#include "ops/input_data.h"
#include "tensor/indexer.h"
#include "tensor/tensor_file.h"

namespace opgauge {

TensorWriter::TensorWriter(const std::filesystem::path& path, const Operand& operand)
    : widens_(operand.dtype == DType::kBf16),
      file_(path, npy_letter_of(operand.dtype), widens_ ? 4 : size_of(operand.dtype),
            operand.shape) {}

void TensorWriter::write(std::span<const int64_t> indexes, const std::byte* elements) const {
  if (!widens_) return file_.write(indexes, elements);
  BlockBytes wide{};
  for (size_t i = 0; i < indexes.size(); ++i) std::memcpy(&wide[4 * i + 2], elements + 2 * i, 2);
  file_.write(indexes, wide.data());
}

void for_each_block(const Shape& shape,
                    const std::function<void(std::span<const int64_t>)>& visit) {
  std::array<int64_t, kBlockElements> indexes;
  const int64_t count = element_count(shape);
  for (int64_t first = 0; first < count; first += kBlockElements) {
    std::iota(indexes.begin(), indexes.end(), first);
    visit({indexes.data(), std::min<size_t>(kBlockElements, count - first)});
  }
}

void write_input(const std::filesystem::path& path, const Case& test_case, const Operand& input,
                 uint64_t seed) {
  const TensorWriter file(path, input);
  const InputData data(test_case, input, seed);
  const Indexer indexer(make_view(input.shape, {}), data.keys);
  for_each_block(input.shape, [&](std::span<const int64_t> indexes) {
    std::array<int64_t, kBlockElements> keys;
    indexer.fill(indexes.front(), {keys.data(), indexes.size()});
    BlockBytes bytes;
    data.generator.fill({keys.data(), indexes.size()}, bytes.data());
    file.write(indexes, bytes.data());
  });
}

void dump_inputs(const std::filesystem::path& folder, const Case& test_case, uint64_t seed) {
  make_folder(folder);
  for (const Operand* input : test_case.inputs()) {
    write_input(folder / dump_file(*test_case.op, *input->argument, "input"), test_case, *input,
                seed);
  }
}

}  // namespace opgauge
