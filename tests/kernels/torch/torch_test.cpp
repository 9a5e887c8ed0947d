// The adapter's own work: views, scalars, refusals and the runtime. The values are PyTorch's, so
// the inputs are ones whose results are exact, or nearly so, on either of its devices.
#include <gmock/gmock.h>

#include <cstdlib>
#include <iostream>
#include <numbers>

#include "harness.h"

namespace aclnn::test {
namespace {

using testing::ElementsAre;
using testing::Truly;

auto near(Number expected) {
  return Truly([=](Number actual) { return std::abs(actual - expected) < 1e-6; });
}

constexpr Number kSincOfHalf = 2 / std::numbers::pi;

TEST(Torch, Lerps) {
  const Tensor self = Tensor::of(ACL_FLOAT, {0, 4, -8});
  const Tensor end = Tensor::of(ACL_FLOAT, {4, 0, 8});
  const Tensor out = Tensor::empty(ACL_DOUBLE, 3);
  lerps(self, end, Scalar(ACL_FLOAT, 0.25), out).run();
  EXPECT_THAT(out.read(), ElementsAre(1, 3, -4));
  inplace_lerps(self, end, Scalar(ACL_BF16, 2)).run();
  EXPECT_THAT(self.read(), ElementsAre(8, -4, 24));
}

TEST(Torch, LerpTakesATensorOfWeights) {
  const Tensor self = Tensor::of(ACL_FLOAT, {0, 4, -8});
  inplace_lerp(self, Tensor::of(ACL_FLOAT, {8}), Tensor::of(ACL_FLOAT, {0.25, 1, 0.5})).run();
  EXPECT_THAT(self.read(), ElementsAre(2, 8, 0));
}

TEST(Torch, EachComparisonCallsItsOwnOperator) {
  const Numbers values = {1, 2, 3, kNan};
  const Tensor self = Tensor::of(ACL_FLOAT, values);
  for (const Comparison& comparison : comparisons()) {
    Numbers expected;
    for (const Number value : values) expected.push_back(comparison.holds(value, 2) ? 1 : 0);
    const Tensor against_tensor = Tensor::empty(ACL_BOOL, 4);
    comparison.tensor(self, Tensor::of(ACL_FLOAT, {2}), against_tensor).run();
    EXPECT_EQ(against_tensor.read(), expected) << comparison.name;
    const Tensor against_scalar = Tensor::empty(ACL_BOOL, 4);
    comparison.scalar(self, Scalar(ACL_FLOAT, 2), against_scalar).run();
    EXPECT_EQ(against_scalar.read(), expected) << comparison.name;
  }
}

TEST(Torch, LinspaceFillsInRowMajorOrder) {
  const Tensor out(ACL_INT32, {.shape = {2, 2}, .strides = {1, 3}});
  linspace(Scalar(ACL_BOOL, 1), Scalar(ACL_DOUBLE, 7), 4, out).run();
  EXPECT_THAT(out.read(), ElementsAre(1, 3, 5, 7));
  EXPECT_TRUE(out.gaps_hold_junk());
}

TEST(Torch, LinspaceTakesEndsThatItsResultTypeCannotHold) {
  const Tensor halves = Tensor::empty(ACL_FLOAT16, 3);
  linspace(Scalar(ACL_FLOAT, -1e5), Scalar(ACL_INT32, 1e5), 3, halves).run();
  EXPECT_THAT(halves.read(), ElementsAre(-kInf, 0, kInf));
  const Tensor bytes = Tensor::empty(ACL_INT8, 3);
  linspace(Scalar(ACL_INT32, -300), Scalar(ACL_INT32, 310), 3, bytes).run();
  EXPECT_EQ(bytes.read()[1], 5);
}

TEST(Torch, LinspaceTakesMoreStepsThanFp16CanCount) {
  constexpr int64_t kSteps = 65537;
  const Tensor out = Tensor::empty(ACL_FLOAT16, kSteps);
  linspace(Scalar(ACL_FLOAT, 0), Scalar(ACL_FLOAT, 4), kSteps, out).run();
  const Numbers terms = out.read();
  EXPECT_EQ(terms[kSteps / 4], 1);
  EXPECT_EQ(terms.back(), 4);
}

TEST(Torch, LeScalar) {
  const Tensor self = Tensor::of(ACL_FLOAT16, {1, 2, 3, kNan});
  const Tensor out = Tensor::empty(ACL_UINT16, 4);
  le_scalar(self, Scalar(ACL_INT32, 2), out).run();
  EXPECT_THAT(out.read(), ElementsAre(1, 1, 0, 0));
  inplace_le_scalar(self, Scalar(ACL_DOUBLE, 1.5)).run();
  EXPECT_THAT(self.read(), ElementsAre(1, 0, 0, 0));
}

TEST(Torch, LeScalarKeepsAllBitsOfAnInteger) {
  constexpr Number kLarge = 0x1p62L + 1;
  const Tensor out = Tensor::empty(ACL_BOOL, 2);
  le_scalar(Tensor::of(ACL_INT64, {kLarge, kLarge + 1}), Scalar(ACL_INT64, kLarge), out).run();
  EXPECT_THAT(out.read(), ElementsAre(1, 0));
}

TEST(Torch, LtTensorBroadcastsAndPromotes) {
  const Tensor self(ACL_INT32, {.shape = {2, 3}}, {1, 2, 3, 0, 3, 2});
  const Tensor other = Tensor::of(ACL_BF16, {1, 2.5, 2.5});
  const Tensor out(ACL_BOOL, {.shape = {2, 3}});
  lt_tensor(self, other, out).run();
  EXPECT_THAT(out.read(), ElementsAre(0, 1, 0, 1, 0, 1));
  inplace_lt_tensor(self, other).run();
  EXPECT_THAT(self.read(), ElementsAre(0, 1, 0, 1, 0, 1));
}

TEST(Torch, InputsMayAllRepeatAlongADimension) {
  const Tensor row = Tensor::of(ACL_FLOAT, {1, 3});
  const Tensor limit = Tensor::of(ACL_INT8, {2});
  const Tensor out(ACL_BOOL, {.shape = {2, 2}});
  lt_tensor(row.alias(ACL_FLOAT, {.shape = {2, 2}, .strides = {0, 1}}), limit, out).run();
  EXPECT_THAT(out.read(), ElementsAre(1, 0, 1, 0));
}

TEST(Torch, Sinc) {
  const Tensor self = Tensor::of(ACL_FLOAT, {0, 0.5});
  const Tensor out = Tensor::empty(ACL_COMPLEX64, 2);
  sinc(self, out).run();
  EXPECT_THAT(out.read(), ElementsAre(1, 0, near(kSincOfHalf), 0));
  inplace_sinc(self).run();
  EXPECT_THAT(self.read(), ElementsAre(1, near(kSincOfHalf)));
}

TEST(Torch, StridedViewsKeepTheirGaps) {
  const Tensor self(ACL_FLOAT16, {.shape = {2, 2}, .strides = {1, 2}}, {0, 2, 4, 6});
  const Tensor end(ACL_FLOAT16, {.shape = {2, 1}, .strides = {3, 1}, .offset = 1}, {2, 10});
  const Tensor out(ACL_FLOAT, {.shape = {2, 2}, .strides = {7, 2}, .offset = 3});
  lerps(self, end, Scalar(ACL_FLOAT16, 0.5), out).run();
  EXPECT_THAT(out.read(), ElementsAre(1, 2, 7, 8));
  EXPECT_TRUE(out.gaps_hold_junk());
}

TEST(Torch, EachCallSeesItsOwnMemoryAndLayout) {
  const Scalar two(ACL_INT32, 2);
  const Tensor first = Tensor::of(ACL_INT32, {1, 3});
  const Tensor same_layout = Tensor::of(ACL_INT32, {3, 1});
  const Tensor other_strides(ACL_INT32, {.shape = {2}, .strides = {2}}, {1, 3});
  const Tensor other_type(ACL_INT64, {.shape = {2}, .strides = {2}}, {3, 1});
  for (const Tensor& self : {first, same_layout, other_strides, other_type}) {
    inplace_le_scalar(self, two).run();
  }
  EXPECT_THAT(first.read(), ElementsAre(1, 0));
  EXPECT_THAT(same_layout.read(), ElementsAre(0, 1));
  EXPECT_THAT(other_strides.read(), ElementsAre(1, 0));
  EXPECT_THAT(other_type.read(), ElementsAre(0, 1));
}

TEST(Torch, LogSpaceFillsInRowMajorOrder) {
  const Tensor result(ACL_FLOAT, {.shape = {2, 2}, .strides = {1, 3}});
  logspace(Scalar(ACL_FLOAT16, 0), Scalar(ACL_FLOAT, 3), 4, 2, result).run();
  EXPECT_THAT(result.read(), ElementsAre(near(1), near(2), near(4), near(8)));
  EXPECT_TRUE(result.gaps_hold_junk());
}

TEST(Torch, LogSpaceTakesWhatItsResultTypeCannotHold) {
  const Tensor three = Tensor::empty(ACL_FLOAT16, 3);
  logspace(Scalar(ACL_FLOAT, -1e5), Scalar(ACL_FLOAT, 1e5), 3, 2, three).run();
  EXPECT_THAT(three.read(), ElementsAre(0, 1, kInf));
  const Tensor one = Tensor::empty(ACL_FLOAT, 1);
  logspace(Scalar(ACL_FLOAT, 60), Scalar(ACL_FLOAT, 0), 1, 10, one).run();
  EXPECT_THAT(one.read(), ElementsAre(kInf));
}

TEST(Torch, RefusesWhatPyTorchLacks) {
  const Tensor words = Tensor::of(ACL_UINT16, {1});
  const Tensor out = Tensor::empty(ACL_BOOL, 1);
  EXPECT_TRUE(is_refused(lt_tensor(words, words, out), "PyTorch does not compare"));
  EXPECT_TRUE(is_refused(le_scalar(words, Scalar(ACL_UINT16, 1), out), "PyTorch does not compare"));
  EXPECT_TRUE(is_refused(inplace_sinc(Tensor::of(ACL_INT32, {1})), "PyTorch has no in-place sinc"));
}

TEST(Torch, QueuesFillsAndCopiesBetweenEvents) {
  const Tensor from = Tensor::of(ACL_UINT8, {1, 2, 3});
  const Tensor to = Tensor::of(ACL_UINT8, {0, 0, 0});
  aclrtStream stream = nullptr;
  aclrtEvent start = nullptr;
  aclrtEvent end = nullptr;
  check(aclrtCreateStream(&stream));
  check(aclrtCreateEvent(&start));
  check(aclrtCreateEvent(&end));
  check(aclrtRecordEvent(start, stream));
  check(aclrtMemsetAsync(to.data(), 3, 200, 3, stream));
  check(aclrtMemcpyAsync(to.data(), 3, from.data(), 2, ACL_MEMCPY_DEFAULT, stream));
  check(aclrtRecordEvent(end, stream));
  check(aclrtSynchronizeStream(stream));
  EXPECT_THAT(to.read(), ElementsAre(1, 2, 200));
  float ms = -1;
  check(aclrtEventElapsedTime(&ms, start, end));
  EXPECT_GE(ms, 0);
  check(aclrtDestroyEvent(start));
  check(aclrtDestroyEvent(end));
  check(aclrtDestroyStream(stream));
}

TEST(Torch, DescribesItsDevice) {
  check(aclrtSetDevice(0));
  EXPECT_THAT(aclrtGetSocName(),
              testing::MatchesRegex("torch-(cpu: PyTorch 2[^ ]+|cuda: PyTorch 2[^ ]+ on .+)"));
  size_t free = 0;
  size_t total = 0;
  check(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total));
  EXPECT_GT(free, 0);
  EXPECT_LE(free, total);
  void* pointer = nullptr;
  EXPECT_EQ(aclrtMalloc(&pointer, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST),
            ACL_ERROR_RT_MEMORY_ALLOCATION);
}

// A process chooses its device once, so each choice is made in a new one.
void expect_choice(const char* setting, const char* outcome) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto choose = [&] {
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    setenv("ACLNN_TORCH_DEVICE", setting, 1);
    std::cerr << (aclInit(nullptr) == ACL_SUCCESS ? aclrtGetSocName() : aclGetRecentErrMsg());
    std::_Exit(0);
  };
  EXPECT_EXIT(choose(), testing::ExitedWithCode(0), outcome);
}

TEST(TorchDeathTest, TheEnvironmentChoosesTheDevice) {
  expect_choice("", "torch-cpu");
  expect_choice("cpu", "torch-cpu");
  expect_choice("cuda", "ACLNN_TORCH_DEVICE is cuda, but ");
  expect_choice("tpu", "must be cpu or cuda");
}

}  // namespace
}  // namespace aclnn::test
