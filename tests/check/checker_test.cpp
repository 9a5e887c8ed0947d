// The checker and the timer run here on an operator with five inputs and two outputs.
#include <gmock/gmock.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "check/checker.h"
#include "ops/cases.h"
#include "ops/input_data.h"
#include "timing/round.h"

namespace opgauge {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

struct SumModel {
  template <class Real>
  Expected<Real> operator()(const Element<Real>& element) const {
    Value<Real> sum = 0;
    for (size_t i = 0; i < 5; ++i) sum += element.input(i);
    return {sum};
  }
};

// Reversing the first input is not elementwise, so this model computes its whole output first.
class ReversalModel final : public GoldenModel {
 public:
  ReversalModel(const Case& test_case, uint64_t seed)
      : values_(element_count(test_case["a"].shape)) {
    const InputData input(test_case, test_case["a"], seed);
    for (int64_t key = 0; key < std::ssize(values_); ++key) {
      input.generator.fill({&key, 1}, reinterpret_cast<std::byte*>(&values_.rbegin()[key]));
    }
  }

  bool is_elementwise() const override { return false; }
  void expect(const ElementBlock<double>& elements,
              ExpectedBlock<double>& expected) const override {
    for (size_t i = 0; i < elements.count; ++i) expected.set(i, {values_[elements.index[i]]});
  }
  void expect(const ElementBlock<long double>& /*elements*/,
              ExpectedBlock<long double>& /*expected*/) const override {
    FAIL();
  }

 private:
  std::vector<int32_t> values_;
};

class SeveralOutputs : public testing::Test {
 protected:
  ~SeveralOutputs() override { unsetenv("TWO_OUTPUTS_FAULT"); }

  static std::vector<ReferenceVariant> reference(const Case& test_case, const Operand& output,
                                                 uint64_t seed) {
    if (output.argument->name == "sum") return {make_variant(SumModel{})};
    return {{"", std::make_shared<ReversalModel>(test_case, seed)}};
  }

  // The case is long enough that a variation reaches only some of its blocks.
  Case case_with(const std::string& more) const {
    return case_from_id("sum_and_reverse/int32/20000/data=uniform(-999..999)" + more,
                        Keys(catalogue_));
  }

  CaseResult check(const char* fault, const std::string& more = "",
                   const CheckOptions& options = {}) {
    setenv("TWO_OUTPUTS_FAULT", fault, 1);
    return checker_.check(case_with(more), options);
  }

  Catalogue catalogue_ = catalogue_of(R"(
    SumAndReverse:
      args: {a: tensor, b: tensor, c: tensor, d: tensor, e: tensor, sum: output, reversed: output}
      dtypes: int32)");
  Backend backend_{
      {{.operators = {BUILD_DIR "/tests/lib/libtwo_outputs.so"}}, 0, {}, catalogue_.symbols()}};
  Checker checker_{backend_, reference};
};

TEST_F(SeveralOutputs, ASoundLibraryPassesWithOrWithoutAnAlias) {
  const CaseResult result = check("");
  EXPECT_EQ(result.verdict, Verdict::kPass) << result.reason;
  EXPECT_EQ(result.accuracy->worst->inputs.size(), 5);
  EXPECT_EQ(check("", "/sum.alias=d/reversed.alias=e").accuracy->digest, result.accuracy->digest);
  EXPECT_EQ(check("", "/sum.alias=d/reversed.alias=e").verdict, Verdict::kPass);
}

TEST_F(SeveralOutputs, AFaultInAnyInputOrOutputFailsTheCase) {
  using enum FailureKind;
  const std::vector<std::tuple<const char*, FailureKind, const char*>> table = {
      {"skips_fifth_input", kWrongValues, "wrong values: in sum, "},
      {"changes_fifth_input", kInputChanged, "input changed: e was written"},
      {"wrong_second_output", kWrongValues, "wrong values: in reversed, 1 of 20000; at [19999]"},
      {"unwritten_second_output", kUnwritten, "unwritten: 20000 of 40000 output elements"},
      {"overruns_second_output", kGuard, "guard: reversed was written at byte 0 past its end"},
      {"stale_second_output", kWrongValues, "wrong values: in reversed, "}};
  for (const auto& [fault, kind, reason] : table) {
    const CaseResult result = check(fault);
    EXPECT_EQ(result.verdict, Verdict::kFail) << fault;
    EXPECT_EQ(result.failure, kind) << fault;
    EXPECT_THAT(result.reason, StartsWith(reason));
  }
}

TEST_F(SeveralOutputs, TheRowHasTheWorstOutputAndTheDumpHasThemAll) {
  const std::filesystem::path folder = testing::TempDir() + "dump-" + std::to_string(getpid());
  const CaseResult result =
      check("wrong_second_output", "",
            {.tolerances = {{}, parse_tolerance("torch")}, .dump_folder = folder});
  EXPECT_EQ(result.accuracy->mismatches, 1);
  EXPECT_NE(result.accuracy->digest, check("").accuracy->digest);
  EXPECT_THAT(result.other_verdicts, testing::ElementsAre(Verdict::kFail));
  for (const char* name : {"e", "result", "golden", "result.reversed", "golden.reversed"}) {
    EXPECT_TRUE(std::filesystem::exists(folder / (std::string(name) + ".npy"))) << name;
  }
  std::filesystem::remove_all(folder);
}

TEST_F(SeveralOutputs, EveryTimedOutputMustHaveTheCheckedBits) {
  CacheFlusher flusher(backend_.device());
  for (const char* more : {"", "/sum.alias=d/reversed.alias=e"}) {
    const RoundOptions options{
        .cache = CacheMode::kWarm, .seconds = 1e-3, .bits = check("", more).bits};
    const auto time = [&] { return time_round(backend_, flusher, case_with(more), options); };
    EXPECT_FALSE(time().kernel_us.empty());
    setenv("TWO_OUTPUTS_FAULT", "wrong_second_output", 1);
    EXPECT_THAT(time, testing::ThrowsMessage<TimingFault>(HasSubstr("other bits than the check")));
  }
}

}  // namespace
}  // namespace opgauge
