#include "check/dump.h"

#include <cstring>
#include <numeric>

#include "base/errors.h"
#include "base/files.h"
#include "formats/npy_file.h"
#include "golden/expectations.h"

namespace opgauge {
namespace {

namespace fs = std::filesystem;
using Indexes = std::span<const int64_t>;

// NumPy has no bf16, so a bf16 value is written as the fp32 value whose upper half it is.
class TensorFile {
 public:
  TensorFile(const fs::path& path, const Operand& operand)
      : widens_(operand.dtype == DType::kBf16),
        file_(path, type_letter(operand.dtype), widens_ ? 4 : size_of(operand.dtype),
              operand.shape) {}

  void write(Indexes indexes, const std::byte* elements) const {
    if (!widens_) return file_.write(indexes, elements);
    BlockBytes wide{};
    for (size_t i = 0; i < indexes.size(); ++i) std::memcpy(&wide[4 * i + 2], elements + 2 * i, 2);
    file_.write(indexes, wide.data());
  }

 private:
  static char type_letter(DType dtype) {
    if (kind_of(dtype) == Kind::kInteger) return lowest_of(dtype) < 0 ? 'i' : 'u';
    if (kind_of(dtype) == Kind::kBool) return 'b';
    return kind_of(dtype) == Kind::kFloating ? 'f' : 'c';
  }

  bool widens_;
  NpyFile file_;
};

template <class Visitor>
void for_each_block(const Shape& shape, Visitor visit) {
  std::array<int64_t, kBlockElements> indexes;
  const int64_t count = element_count(shape);
  for (int64_t first = 0; first < count; first += kBlockElements) {
    std::iota(indexes.begin(), indexes.end(), first);
    visit(Indexes(indexes.data(), std::min<size_t>(kBlockElements, count - first)));
  }
}

void dump_input(const fs::path& folder, const Case& test_case, const Operand& input,
                uint64_t seed) {
  const TensorFile file(folder / dump_file(*test_case.op, *input.argument, "input"), input);
  const InputData data(test_case, input, seed);
  const Indexer indexer(make_view(input.shape, {}), data.keys);
  for_each_block(input.shape, [&](Indexes indexes) {
    std::array<int64_t, kBlockElements> keys;
    indexer.fill(indexes.front(), {keys.data(), indexes.size()});
    BlockBytes bytes;
    data.generator.fill({keys.data(), indexes.size()}, bytes.data());
    file.write(indexes, bytes.data());
  });
}

void dump_result(const fs::path& path, const Operand& output, const DeviceTensor& tensor) {
  const TensorFile file(path, output);
  const Indexer indexer(output.view(), make_view(output.shape, {}));
  tensor.read([&](const DeviceTensor::Block& block) {
    std::array<int64_t, kBlockElements> indexes;
    indexer.fill(block.position, {indexes.data(), block.count});
    file.write({indexes.data(), block.count}, block.bytes);
  });
}

// The values are not rounded, and have the type that the golden model computes in.
template <class Real>
void dump_golden(const fs::path& path, const Case& test_case, const Operand& output, uint64_t seed,
                 const GoldenModel& golden) {
  const Shape& shape = output.shape;
  const size_t parts = kind_of(output.dtype) == Kind::kComplex ? 2 : 1;
  const NpyFile file(path, parts == 2 ? 'c' : 'f', parts * sizeof(Real), shape);
  const Expectations<Real> expectations(test_case, seed, golden, make_view(shape, {}));
  std::vector<Real> values(2 * kBlockElements);
  for_each_block(shape, [&](Indexes indexes) {
    const auto& block = expectations.at(indexes.front(), indexes.size());
    for (size_t i = 0; i < indexes.size(); ++i) {
      values[parts * i] = block.expected[i].value.real();
      if (parts == 2) values[2 * i + 1] = block.expected[i].value.imag();
    }
    file.write(indexes, std::as_bytes(std::span(values)).data());
  });
}

}  // namespace

void dump_case(const fs::path& folder, const Case& test_case, uint64_t seed,
               const Reference& reference, const CaseTensors& tensors) {
  make_folder(folder);
  for (const Operand* input : test_case.inputs()) dump_input(folder, test_case, *input, seed);
  for (const Operand* output : tensors.outputs()) {
    const auto path = [&](const char* stem) {
      return folder / dump_file(*test_case.op, *output->argument, stem);
    };
    dump_result(path("result"), *output, tensors[*output]);
    const auto dump = needs_long_double(test_case) ? dump_golden<long double> : dump_golden<double>;
    dump(path("golden"), test_case, *output, seed,
         *reference(test_case, *output, seed).front().golden);
  }
}

}  // namespace opgauge
