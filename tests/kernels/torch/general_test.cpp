// These tests cover what the rows that are not elementwise share: arrays, lists, several outputs,
// empty axes, and results that do not depend on addresses.
#include <gmock/gmock.h>

#include <cmath>

#include "table_calls.h"

using Out = aclTensor*;
using Axes = const aclIntArray*;

DECLARE(AddN, const aclTensorList*, Out);
DECLARE(Amax, In, Axes, bool, Out);
DECLARE(BatchNorm, In, In, In, Out, Out, bool, double, double, Out, Out, Out);
DECLARE(BatchNormBackward, In, In, In, In, In, In, In, bool, double, const aclBoolArray*, Out, Out,
        Out);
DECLARE(InplaceAddmm, Out, In, In, Constant, Constant, int8_t);
DECLARE(LayerNorm, In, Axes, In, In, double, Out, Out, Out);
DECLARE(MaxDim, In, int64_t, bool, Out, Out);
DECLARE(MaxV2, In, Axes, bool, bool, Out);
DECLARE(Mm, In, In, Out, int8_t);
DECLARE(Mv, In, In, Out, int8_t);
DECLARE(ReduceSum, In, Axes, bool, aclDataType, Out);

namespace aclnn::test {
namespace {

using testing::ElementsAre;

template <class Handle>
struct Owned {
  operator const Handle*() const { return handle.get(); }

  std::shared_ptr<const Handle> handle;
};

Owned<aclIntArray> ints(const Shape& values) {
  return {{aclCreateIntArray(values.data(), values.size()), aclDestroyIntArray}};
}

Owned<aclBoolArray> flags(std::initializer_list<bool> values) {
  return {{aclCreateBoolArray(values.begin(), values.size()), aclDestroyBoolArray}};
}

Owned<aclTensorList> list_of(const std::vector<const aclTensor*>& members) {
  return {{aclCreateTensorList(members.data(), members.size()), aclDestroyTensorList}};
}

// A list destroys its members, so each is a tensor of its own on the memory of `values`.
aclTensor* member_on(const Tensor& values, aclDataType dtype, int64_t length) {
  return aclCreateTensor(&length, 1, dtype, nullptr, 0, ACL_FORMAT_ND, &length, 1, values.data());
}

Tensor two_by_two(const Numbers& values) { return {ACL_FLOAT, {{2, 2}}, values}; }

TEST(TorchGeneral, ReducesTheAxesOfAnArray) {
  const Tensor self = two_by_two({1, 2, 3, 4});
  const Tensor out(ACL_FLOAT, {.shape = {2}, .strides = {3}, .offset = 1});
  CALL(Amax, self, ints({-1}), false, out).run();
  EXPECT_THAT(out.read(), ElementsAre(2, 4));
  EXPECT_TRUE(out.gaps_hold_junk());
  EXPECT_TRUE(is_refused(CALL(Amax, self, ints({0}), true, out), "shape [1, 2]"));
  EXPECT_TRUE(is_refused(CALL(Amax, self, ints({1, -1}), false, out), "multiple times"));
  EXPECT_TRUE(is_refused(CALL(Amax, self, ints({2}), false, out), "out of range"));
  EXPECT_TRUE(failed_with(CALL(Amax, self, nullptr, false, out).plan(), ACLNN_ERR_PARAM_NULLPTR,
                          "dim is null"));
}

TEST(TorchGeneral, ALoneResultHasRankZeroOrOne) {
  for (const Shape& shape : {Shape{}, Shape{1}}) {
    const Tensor out(ACL_FLOAT, {shape});
    CALL(Amax, two_by_two({1, 5, 3, 4}), ints({}), false, out).run();
    EXPECT_THAT(out.read(), ElementsAre(5));
  }
}

TEST(TorchGeneral, TakesEmptyAxesWherePyTorchDoes) {
  const Tensor empty(ACL_FLOAT, {{2, 0}});
  const Tensor out = Tensor::of(ACL_FLOAT, {7, 7});
  CALL(ReduceSum, empty, ints({1}), false, ACL_FLOAT, out).run();
  EXPECT_THAT(out.read(), ElementsAre(0, 0));
  out.write({7, 7});
  CALL(Mv, empty, Tensor::empty(ACL_FLOAT, 0), out, 0).run();
  EXPECT_THAT(out.read(), ElementsAre(0, 0));
  EXPECT_TRUE(is_refused(CALL(Amax, empty, ints({1}), false, out), "non-zero size"));
}

TEST(TorchGeneral, PhaseOneDoesNotTouchAHugeTensor) {
  const Tensor one = Tensor::of(ACL_FLOAT, {1});
  const Tensor huge = one.alias(ACL_FLOAT, {{1 << 24, 1 << 24}, {0, 0}});
  EXPECT_EQ(CALL(ReduceSum, huge, ints({}), false, ACL_FLOAT, one).plan(), ACLNN_SUCCESS);
}

TEST(TorchGeneral, EachOutputHasItsOwnDtypeAndShape) {
  const Tensor self = two_by_two({1, 5, 4, 3});
  const Tensor values = Tensor::empty(ACL_FLOAT16, 2);
  const Tensor indices = Tensor::empty(ACL_INT32, 2);
  CALL(MaxDim, self, 1, false, values, indices).run();
  EXPECT_THAT(values.read(), ElementsAre(5, 4));
  EXPECT_THAT(indices.read(), ElementsAre(1, 0));
  EXPECT_TRUE(is_refused(CALL(MaxDim, self, 1, false, values, self), "indices has shape"));
}

TEST(TorchGeneral, AStatisticHasFp32AccuracyAndMayBeNull) {
  const Tensor input(ACL_BF16, {{1, 2}}, {256, 258});
  const Tensor mean(ACL_FLOAT, {{1, 1}});
  CALL(LayerNorm, input, ints({2}), nullptr, nullptr, 0.0, input, mean, nullptr).run();
  EXPECT_THAT(input.read(), ElementsAre(-1, 1));
  EXPECT_THAT(mean.read(), ElementsAre(257));
  EXPECT_TRUE(is_refused(
      CALL(LayerNorm, input, ints({3}), nullptr, nullptr, 0.0, input, mean, nullptr), "over [3]"));
}

TEST(TorchGeneral, BatchNormUpdatesItsRunningStatisticsOnlyInTraining) {
  const Tensor input(ACL_FLOAT, {{2, 1}}, {2, 6});
  const Tensor output(ACL_FLOAT, {{2, 1}});
  const Tensor running_mean = Tensor::of(ACL_FLOAT, {0});
  const Tensor running_var = Tensor::of(ACL_FLOAT, {24});
  const Tensor mean = Tensor::empty(ACL_FLOAT, 1);
  const Tensor variance = Tensor::empty(ACL_FLOAT, 1);
  for (const bool training : {true, false}) {
    CALL(BatchNorm, input, nullptr, nullptr, running_mean, running_var, training, 0.5, 0.0, output,
         mean, variance)
        .run();
    EXPECT_EQ(output.read(), (Numbers{training ? -1.0 : 0.0, 1}));
    EXPECT_THAT(running_mean.read(), ElementsAre(2));
    EXPECT_THAT(running_var.read(), ElementsAre(16));
    EXPECT_THAT(variance.read(), ElementsAre(4));
  }
}

TEST(TorchGeneral, AMaskChoosesTheGradients) {
  const Tensor ones = Tensor::of(ACL_FLOAT, {1, 1});
  const Tensor unwanted = Tensor::of(ACL_FLOAT, {7, 7});
  const Tensor bias_gradient = Tensor::empty(ACL_FLOAT, 2);
  const auto backward = [&](const Tensor& x, const Owned<aclBoolArray>& mask) {
    return CALL(BatchNormBackward, x, x, ones, ones, ones, ones, ones, true, 0.0, mask, nullptr,
                unwanted, bias_gradient);
  };
  const Tensor transposed(ACL_FLOAT, {{2, 2}, {1, 2}}, {1, 2, 3, 4});
  backward(transposed, flags({false, false, true})).run();
  EXPECT_THAT(unwanted.read(), ElementsAre(7, 7));
  EXPECT_THAT(bias_gradient.read(), ElementsAre(4, 6));
  backward(Tensor(ACL_FLOAT, {{0, 2}}), flags({true, true, true})).run();
  EXPECT_THAT(bias_gradient.read(), ElementsAre(0, 0));
  EXPECT_TRUE(is_refused(backward(transposed, flags({true})), "must have 3"));
}

TEST(TorchGeneral, AListIsSummedInFp32AndItsMembersCanBeRebound) {
  const Tensor large = Tensor::of(ACL_FLOAT16, {2048, 0});
  const Tensor one = Tensor::of(ACL_FLOAT16, {1});
  const Tensor out = Tensor::empty(ACL_FLOAT16, 2);
  aclTensor* last = member_on(one, ACL_FLOAT16, 1);
  const auto list =
      list_of({member_on(large, ACL_FLOAT16, 2), member_on(one, ACL_FLOAT16, 1), last});
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  check(aclnnAddNGetWorkspaceSize(list, out, &size, &executor));
  check(aclSetAclOpExecutorRepeatable(executor));
  check(aclnnAddN(nullptr, size, executor, nullptr));
  EXPECT_THAT(out.read(), ElementsAre(2050, 2));
  const Tensor three = Tensor::of(ACL_FLOAT16, {3});
  check(aclSetInputTensorAddr(executor, 2, last, three.data()));
  check(aclnnAddN(nullptr, size, executor, nullptr));
  EXPECT_THAT(out.read(), ElementsAre(2052, 4));
  check(aclDestroyAclOpExecutor(executor));
  EXPECT_TRUE(is_refused(CALL(AddN, list_of({}), out), "empty list"));
  EXPECT_TRUE(failed_with(CALL(AddN, list_of({nullptr}), out).plan(), ACLNN_ERR_PARAM_NULLPTR,
                          "a member of tensors"));
}

TEST(TorchGeneral, AnOutputMayLieOnAnInput) {
  const Tensor square = two_by_two({1, 2, 3, 4});
  CALL(Mm, square, square, square, 0).run();
  EXPECT_THAT(square.read(), ElementsAre(7, 10, 15, 22));
  CALL(MaxV2, square, ints({}), false, true, square.alias(ACL_FLOAT, {{2, 2}, {1, 2}})).run();
  EXPECT_THAT(square.read(), ElementsAre(7, 15, 10, 22));
}

TEST(TorchGeneral, AProductPromotesItsInputsAndChecksTheirSizes) {
  const Tensor self = two_by_two({kNan, kNan, kNan, kNan});
  const Tensor column(ACL_FLOAT16, {{2, 1}}, {1, 2});
  const Tensor row(ACL_BF16, {{1, 2}}, {3, 4});
  CALL(InplaceAddmm, self, column, row, integer(0), integer(2), 4).run();
  EXPECT_THAT(self.read(), ElementsAre(6, 8, 12, 16));
  EXPECT_TRUE(is_refused(CALL(Mm, self, self, self, 5), "cubeMathType is 5"));
  EXPECT_TRUE(is_refused(CALL(Mm, self, Tensor(ACL_FLOAT, {{3, 2}}), self, 0), "multiplied"));
}

TEST(TorchGeneral, AProductHasTheSameBitsAtAnyAddress) {
  constexpr int64_t kLength = 101;
  Numbers values;
  for (int64_t i = 0; i < kLength * kLength; ++i)
    values.emplace_back(std::sin(static_cast<float>(i)));
  const auto product_at = [&](int64_t offset) {
    const Tensor matrix(ACL_FLOAT, {.shape = {kLength, kLength}, .offset = offset}, values);
    const Tensor out(ACL_FLOAT, {.shape = {kLength}, .offset = offset});
    CALL(Mv, matrix, matrix.alias(ACL_FLOAT, {.shape = {kLength}, .offset = offset}), out, 0).run();
    return out.read();
  };
  for (const int64_t offset : {1, 2, 7}) EXPECT_EQ(product_at(offset), product_at(0));
}

}  // namespace
}  // namespace aclnn::test
