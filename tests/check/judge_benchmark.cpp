// This times the judge alone on all its threads: making the inputs, the golden model, and
// comparing.
//   judge_benchmark [BENCHMARK FLAGS] CASE_ID...
#include <benchmark/benchmark.h>

#include <span>

#include "base/parallel.h"
#include "check/judge.h"
#include "golden/expectations.h"
#include "ops/cases.h"

namespace opgauge {
namespace {

// The case must have a real output, and no tensor of 64 bits.
std::vector<std::byte> right_output(const Case& test_case, const GoldenModel& golden) {
  const Operand& output = test_case.first_output();
  const size_t size = size_of(output.dtype);
  const Expectations<double> expectations(test_case, 1, golden, output.view());
  std::vector<std::byte> bytes(element_count(output.shape) * size);
  for (size_t first = 0; first < bytes.size() / size; first += kBlockElements) {
    std::vector<uint64_t> words(std::min(kBlockElements, bytes.size() / size - first));
    const auto& block = expectations.at(static_cast<int64_t>(first), words.size());
    for (size_t i = 0; i < words.size(); ++i)
      words[i] = encode(output.dtype, block.expected.real[i]);
    store_low_bytes(words, size, &bytes[first * size], size);
  }
  return bytes;
}

void judge_case(benchmark::State& state, const std::string& id) {
  constexpr size_t kElementsInAnItem = 64 * kBlockElements;
  const Case test_case = case_from_id(id);
  const Operand& output = test_case.first_output();
  const auto golden = variants_of(test_case, output, Product::kFull).front().golden;
  const std::vector<std::byte> bytes = right_output(test_case, *golden);
  const size_t count = bytes.size() / size_of(output.dtype);
  while (state.KeepRunning()) {
    const auto judge = make_judge(test_case, output, 1, *golden, {});
    const auto work = [&](size_t item, size_t slot) {
      const size_t end = std::min(count, (item + 1) * kElementsInAnItem);
      for (size_t at = item * kElementsInAnItem; at < end; at += kBlockElements) {
        judge->add({static_cast<int64_t>(at), std::min(kBlockElements, end - at),
                    &bytes[at * size_of(output.dtype)], slot});
      }
    };
    Pipeline{.work = work}.run((count + kElementsInAnItem - 1) / kElementsInAnItem);
    if (judge->conclude().verdict() != Verdict::kPass)
      state.SkipWithError("the right output failed");
  }
  state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(count));
}

}  // namespace
}  // namespace opgauge

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): Google Benchmark owns what it registers.
int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  for (const char* id : std::span(argv, argc).subspan(1))
    benchmark::RegisterBenchmark(id, opgauge::judge_case, id)->UseRealTime();
  benchmark::RunSpecifiedBenchmarks();
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
