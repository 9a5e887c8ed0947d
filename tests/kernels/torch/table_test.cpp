// These tests cover what the operators of the tables share: each kind of parameter, the refusals
// and the handling of memory. The values are PyTorch's, so the results are exact ones.
#include <gmock/gmock.h>

#include "table_calls.h"

DECLARE(Add, In, In, Constant, aclTensor*);
DECLARE(Arange, Constant, Constant, Constant, aclTensor*);
DECLARE(Cast, In, aclDataType, aclTensor*);
DECLARE(Clamp, In, Constant, Constant, aclTensor*);
DECLARE(ClampTensor, In, In, In, aclTensor*);
DECLARE(DivMod, In, In, int, aclTensor*);
DECLARE(Eye, int64_t, int64_t, aclTensor*);
DECLARE(FmodScalar, In, Constant, aclTensor*);
DECLARE(GeluBackwardV2, In, In, const char*, aclTensor*);
DECLARE(GeluV2, In, int64_t, aclTensor*);
DECLARE(InplaceAddV3, Constant, aclTensor*, Constant);
DECLARE(InplaceCopy, aclTensor*, In);
DECLARE(InplaceFillTensor, aclTensor*, In);
DECLARE(InplaceMaskedFillTensor, aclTensor*, In, In);
DECLARE(InplaceSqrt, aclTensor*);
DECLARE(IsClose, In, In, double, double, bool, aclTensor*);
DECLARE(LogSigmoidForward, In, aclTensor*, aclTensor*);
DECLARE(Muls, In, Constant, aclTensor*);
DECLARE(NanToNum, In, float, float, float, aclTensor*);
DECLARE(Neg, In, aclTensor*);
DECLARE(Prelu, In, In, aclTensor*);
DECLARE(Range, Constant, Constant, Constant, aclTensor*);
DECLARE(Scale, In, In, In, int64_t, int64_t, bool, aclTensor*);
DECLARE(Softshrink, In, Constant, aclTensor*);

namespace aclnn::test {
namespace {

using testing::_;
using testing::ElementsAre;

TEST(TorchTable, BroadcastsStridedViewsAndKeepsTheGaps) {
  const Tensor self(ACL_FLOAT, {.shape = {2, 2}, .strides = {1, 2}}, {1, 2, 3, 4});
  const Tensor other(ACL_INT8, {.shape = {2, 1}, .strides = {3, 1}, .offset = 1}, {10, 20});
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    const Tensor out(dtype, {.shape = {2, 2}, .strides = {7, 2}, .offset = 3});
    CALL(Add, self, other, integer(2), out).run();
    EXPECT_THAT(out.read(), ElementsAre(21, 22, 43, 44));
    EXPECT_TRUE(out.gaps_hold_junk());
  }
}

TEST(TorchTable, ComputesInPyTorchsResultType) {
  const Tensor self = Tensor::of(ACL_INT8, {100});
  const Tensor out = Tensor::empty(ACL_INT32, 1);
  CALL(Add, self, Tensor(ACL_INT32, {}, {100}), integer(1), out).run();
  EXPECT_THAT(out.read(), ElementsAre(-56)) << "a tensor of rank 0 does not widen the result";
  CALL(Add, self, Tensor::of(ACL_INT32, {100}), integer(1), out).run();
  EXPECT_THAT(out.read(), ElementsAre(200));
  CALL(Muls, self, integer(2), out).run();
  EXPECT_THAT(out.read(), ElementsAre(-56));
}

TEST(TorchTable, WorksInPlaceOnTheFirstTensor) {
  const Tensor other = Tensor::of(ACL_INT32, {1, 2});
  CALL(InplaceAddV3, integer(10), other, integer(3)).run();
  EXPECT_THAT(other.read(), ElementsAre(13, 16));
}

TEST(TorchTable, OptionalArgumentsMayBeNull) {
  const Tensor self = Tensor::of(ACL_FLOAT, {1, 5});
  const Tensor out = Tensor::empty(ACL_FLOAT, 2);
  CALL(Clamp, self, nullptr, integer(3), out).run();
  EXPECT_THAT(out.read(), ElementsAre(1, 3));
  CALL(ClampTensor, self, Tensor::of(ACL_FLOAT, {2}), nullptr, out).run();
  EXPECT_THAT(out.read(), ElementsAre(2, 5));
}

TEST(TorchTable, TakesPlainNumbers) {
  const Tensor self = Tensor::of(ACL_FLOAT, {kNan, kInf, -kInf, 4});
  const Tensor out = Tensor::empty(ACL_FLOAT, 4);
  CALL(NanToNum, self, 1.0F, 2.0F, 3.0F, out).run();
  EXPECT_THAT(out.read(), ElementsAre(1, 2, 3, 4));
  CALL(IsClose, self, Tensor::of(ACL_FLOAT, {kNan, kInf, 0, 4.5}), 0.0, 0.5, true, out).run();
  EXPECT_THAT(out.read(), ElementsAre(1, 1, 0, 1));
}

TEST(TorchTable, PhaseOneCapturesAString) {
  const Tensor gradient = Tensor::of(ACL_FLOAT, {4});
  const Tensor self = Tensor::of(ACL_FLOAT, {0});
  std::string form = "tanh";
  const Call call = CALL(GeluBackwardV2, gradient, self, form.c_str(), gradient);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  check(call.phase_1(&size, &executor));
  form[0] = 'x';
  check(call.phase_2(nullptr, size, executor, nullptr));
  EXPECT_THAT(gradient.read(), ElementsAre(2));
  EXPECT_TRUE(is_refused(call, "approximate"));
}

TEST(TorchTable, TheErfGeluWritesAStridedOutput) {
  const Tensor out(ACL_FLOAT, {.shape = {2}, .strides = {2}});
  CALL(GeluV2, Tensor::of(ACL_FLOAT, {0, 16}), 0, out).run();
  EXPECT_THAT(out.read(), ElementsAre(0, 16));
}

TEST(TorchTable, CastsCopiesAndFillsConvertFreely) {
  const Tensor reals = Tensor::of(ACL_FLOAT, {1.5, -2.5});
  const Tensor out = Tensor::empty(ACL_INT8, 2);
  CALL(Cast, reals, ACL_INT8, out).run();
  EXPECT_THAT(out.read(), ElementsAre(1, -2));
  CALL(InplaceCopy, out, Tensor::of(ACL_DOUBLE, {7.5})).run();
  EXPECT_THAT(out.read(), ElementsAre(7, 7));
  const Tensor mask = Tensor::of(ACL_BOOL, {0, 1});
  CALL(InplaceMaskedFillTensor, out, mask, Tensor(ACL_INT32, {}, {259})).run();
  EXPECT_THAT(out.read(), ElementsAre(7, 3));
  const Tensor lone(ACL_INT8, {});
  CALL(InplaceFillTensor, lone, Tensor::of(ACL_FLOAT, {2.5})).run();
  EXPECT_THAT(lone.read(), ElementsAre(2));
  EXPECT_TRUE(is_refused(CALL(InplaceFillTensor, out, reals), "one element"));
}

TEST(TorchTable, AnUndefinedIntegerDivisionSparesTheOtherElements) {
  const Tensor self = Tensor::of(ACL_INT32, {7, INT32_MIN, -7, 7});
  const Tensor out = Tensor::empty(ACL_INT32, 4);
  CALL(DivMod, self, Tensor::of(ACL_INT32, {0, -1, 2, -1}), 1, out).run();
  EXPECT_THAT(out.read(), ElementsAre(_, _, -3, -7));
  CALL(FmodScalar, self, integer(-1), out).run();
  EXPECT_THAT(out.read(), ElementsAre(0, _, 0, 0));
  EXPECT_NO_THROW(CALL(DivMod, self, Tensor(ACL_INT64, {}, {0x1p32}), 2, out).run());
}

TEST(TorchTable, PreluAndScaleFollowAnAxis) {
  const Tensor x(ACL_FLOAT, {.shape = {1, 2, 2}}, {-1, 1, -1, 1});
  const Tensor factors = Tensor::of(ACL_FLOAT, {2, 3});
  const Tensor out(ACL_FLOAT, {.shape = {1, 2, 2}});
  CALL(Prelu, x, factors, out).run();
  EXPECT_THAT(out.read(), ElementsAre(-2, 1, -3, 1));
  CALL(Scale, x, factors, factors, -2, 1, true, out).run();
  EXPECT_THAT(out.read(), ElementsAre(0, 4, 0, 6));
  CALL(Scale, x, factors, nullptr, 2, 1, true, out).run();
  EXPECT_THAT(out.read(), ElementsAre(-2, 3, -2, 3));
  EXPECT_TRUE(is_refused(CALL(Prelu, x, Tensor::empty(ACL_FLOAT, 3), out), "2 channels"));
  EXPECT_TRUE(is_refused(CALL(Scale, x, factors, nullptr, 3, 1, true, out), "axis is 3"));
}

TEST(TorchTable, GeneratorsCheckTheirOutputsShape) {
  const Tensor out(ACL_INT32, {.shape = {3}, .strides = {2}});
  CALL(Arange, integer(1), integer(7), integer(2), out).run();
  EXPECT_THAT(out.read(), ElementsAre(1, 3, 5));
  EXPECT_TRUE(out.gaps_hold_junk());
  EXPECT_TRUE(is_refused(CALL(Range, integer(1), integer(7), integer(2), out), "shape [4]"));
  const Tensor matrix(ACL_FLOAT, {.shape = {2, 3}, .strides = {1, 3}});
  CALL(Eye, 2, 3, matrix).run();
  EXPECT_THAT(matrix.read(), ElementsAre(1, 0, 0, 0, 1, 0));
  EXPECT_TRUE(is_refused(CALL(Eye, 3, 2, matrix), "shape [3, 2]"));
}

TEST(TorchTable, ASequenceMayBeCountedInFp32) {
  // As an fp32 number, 0.1 is a little more than a tenth. Only in fp32 does it go 10 times into 1.
  const Tensor out = Tensor::empty(ACL_FLOAT, 11);
  CALL(Range, integer(0), integer(1), Scalar(ACL_FLOAT, 0.1F), out).run();
  EXPECT_NEAR(static_cast<double>(out.read().back()), 1, 1e-6);
}

TEST(TorchTable, RefusesSequencesOnWhichATenWouldTrap) {
  const Tensor out = Tensor::empty(ACL_INT64, 3);
  EXPECT_TRUE(is_refused(CALL(Range, integer(0), integer(1), Scalar(ACL_FLOAT, 0.5), out), "step"));
  EXPECT_TRUE(is_refused(CALL(Arange, integer(0), integer(-0x1p63), integer(-1), out), "too long"));
}

TEST(TorchTable, LeavesAnUnusedBufferAlone) {
  const Tensor self = Tensor::of(ACL_FLOAT, {-200});
  const Tensor buffer = Tensor::of(ACL_FLOAT, {1, 2});
  CALL(LogSigmoidForward, self, self, buffer).run();
  EXPECT_THAT(self.read(), ElementsAre(-200));
  EXPECT_THAT(buffer.read(), ElementsAre(1, 2));
}

TEST(TorchTable, RefusesBadArguments) {
  const Tensor two = Tensor::of(ACL_FLOAT, {1, 2});
  const Tensor three = Tensor::empty(ACL_FLOAT, 3);
  const Tensor integers = Tensor::of(ACL_INT32, {4, 9});
  EXPECT_TRUE(failed_with(CALL(Add, two, three, nullptr, two).plan(), ACLNN_ERR_PARAM_NULLPTR,
                          "alpha is null"));
  EXPECT_TRUE(is_refused(CALL(Add, two, three, integer(1), two), "do not broadcast"));
  EXPECT_TRUE(is_refused(CALL(Neg, two, three), "the result has shape [2]"));
  EXPECT_TRUE(is_refused(CALL(Neg, two.alias(ACL_FLOAT, {{9}}), two), "leaves its storage"));
  EXPECT_TRUE(is_refused(CALL(Neg, two, two.alias(ACL_FLOAT, {{2}, {0}})), "overlaps itself"));
  EXPECT_TRUE(is_refused(CALL(Neg, Tensor::empty(ACL_BOOL, 2), two), "PyTorch: "));
  EXPECT_TRUE(is_refused(CALL(Softshrink, two, integer(-1), two), "PyTorch: "));
  EXPECT_TRUE(is_refused(CALL(DivMod, two, two, 3, two), "mode is 3"));
  EXPECT_TRUE(is_refused(CALL(InplaceSqrt, integers), "cannot be cast"));
  EXPECT_THAT(integers.read(), ElementsAre(4, 9));
}

TEST(TorchTable, ChecksEmptyTensorsToo) {
  const Tensor empty = Tensor::empty(ACL_FLOAT, 0);
  EXPECT_NO_THROW(CALL(Neg, empty, empty).run());
  EXPECT_TRUE(is_refused(CALL(Neg, Tensor::empty(ACL_BOOL, 0), empty), "PyTorch: "));
}

TEST(TorchTable, ReadsAnInputBeforeOverwritingIt) {
  const Tensor memory = Tensor::of(ACL_INT32, {1, 2, 3, 4});
  const Tensor shifted = memory.alias(ACL_INT32, {.shape = {3}, .offset = 1});
  CALL(Neg, memory.alias(ACL_INT32, {{3}}), shifted).run();
  EXPECT_THAT(memory.read(), ElementsAre(1, -1, -2, -3));
}

TEST(TorchTable, ARepeatableExecutorFollowsItsTensors) {
  const Tensor self = Tensor::of(ACL_FLOAT, {1, 2});
  const Tensor out = Tensor::empty(ACL_FLOAT, 2);
  const Tensor elsewhere = Tensor::of(ACL_FLOAT, {3, 4});
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  check(aclnnMulsGetWorkspaceSize(self, integer(2), out, &size, &executor));
  check(aclSetAclOpExecutorRepeatable(executor));
  check(aclnnMuls(nullptr, size, executor, nullptr));
  check(aclSetInputTensorAddr(executor, 0, self, elsewhere.data()));
  check(aclSetOutputTensorAddr(executor, 0, out, elsewhere.data()));
  check(aclnnMuls(nullptr, size, executor, nullptr));
  EXPECT_THAT(out.read(), ElementsAre(2, 4));
  EXPECT_THAT(elsewhere.read(), ElementsAre(6, 8));
  EXPECT_TRUE(failed_with(aclSetTensorAddr(executor, 0, elsewhere, out.data()),
                          ACLNN_ERR_PARAM_INVALID, "not one of this executor's"));
  EXPECT_TRUE(failed_with(aclnnNeg(nullptr, size, executor, nullptr), ACLNN_ERR_PARAM_INVALID,
                          "another operator"));
  check(aclDestroyAclOpExecutor(executor));
}

}  // namespace
}  // namespace aclnn::test
