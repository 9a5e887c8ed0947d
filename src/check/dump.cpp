#include "check/dump.h"

#include "formats/npy_file.h"
#include "golden/expectations.h"
#include "ops/tensor_files.h"

namespace opgauge {
namespace {

namespace fs = std::filesystem;
using Indexes = std::span<const int64_t>;

void dump_result(const fs::path& path, const Operand& output, const DeviceTensor& tensor) {
  const TensorWriter file(path, output);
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
  dump_inputs(folder, test_case, seed);
  for (const Operand* output : tensors.outputs()) {
    const auto path = [&](const char* stem) {
      return folder / dump_file(*test_case.op, *output->argument, stem);
    };
    dump_result(path("result"), *output, tensors[*output]);
    const auto golden = reference(test_case, *output, seed).front().golden;
    if (!golden->knows_values()) continue;
    const auto dump = needs_long_double(test_case) ? dump_golden<long double> : dump_golden<double>;
    dump(path("golden"), test_case, *output, seed, *golden);
  }
}

}  // namespace opgauge
