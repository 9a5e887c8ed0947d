// What phase 1 accepts, and what it says when it does not.
#include <gmock/gmock.h>

#include <algorithm>

#include "harness.h"

namespace aclnn::test {
namespace {

testing::AssertionResult lacks(const Call& call, const std::string& name) {
  return failed_with(call.plan(), ACLNN_ERR_PARAM_NULLPTR, ": " + name + " is null");
}

Tensor one(aclDataType dtype) { return Tensor::empty(dtype, 1); }

// A tensor that need not be valid.
struct Description {
  View view{{4}};
  Shape storage{4};
  void* data = nullptr;
  aclDataType dtype = ACL_FLOAT;
  aclFormat format = ACL_FORMAT_ND;

  std::shared_ptr<aclTensor> create() const {
    return {aclCreateTensor(view.shape.data(), view.shape.size(), dtype,
                            view.strides.empty() ? nullptr : view.strides.data(), view.offset,
                            format, storage.data(), storage.size(), data),
            aclDestroyTensor};
  }
};

TEST(Arguments, NullIsNamedAndOutranksOtherFaults) {
  const Tensor t = one(ACL_COMPLEX64);
  const Scalar s(ACL_COMPLEX64, 0);
  std::vector<std::pair<Call, const char*>> calls = {{lerps(nullptr, t, s, t), "self"},
                                                     {lerps(t, nullptr, s, t), "end"},
                                                     {lerps(t, t, nullptr, t), "weight"},
                                                     {lerps(t, t, s, nullptr), "out"},
                                                     {inplace_lerps(nullptr, t, s), "selfRef"},
                                                     {inplace_lerps(t, nullptr, s), "end"},
                                                     {inplace_lerps(t, t, nullptr), "weight"},
                                                     {le_scalar(nullptr, s, t), "self"},
                                                     {le_scalar(t, nullptr, t), "other"},
                                                     {le_scalar(t, s, nullptr), "out"},
                                                     {inplace_le_scalar(nullptr, s), "selfRef"},
                                                     {inplace_le_scalar(t, nullptr), "other"},
                                                     {lt_tensor(nullptr, t, t), "self"},
                                                     {lt_tensor(t, nullptr, t), "other"},
                                                     {lt_tensor(t, t, nullptr), "out"},
                                                     {inplace_lt_tensor(nullptr, t), "selfRef"},
                                                     {inplace_lt_tensor(t, nullptr), "other"},
                                                     {sinc(nullptr, t), "self"},
                                                     {sinc(t, nullptr), "out"},
                                                     {inplace_sinc(nullptr), "selfRef"},
                                                     {logspace(nullptr, s, -1, 2, t), "start"},
                                                     {logspace(s, nullptr, -1, 2, t), "end"},
                                                     {logspace(s, s, -1, 2, nullptr), "result"},
                                                     {linspace(nullptr, s, -1, t), "start"},
                                                     {linspace(s, nullptr, -1, t), "end"},
                                                     {linspace(s, s, -1, nullptr), "out"},
                                                     {lerp(nullptr, t, t, t), "self"},
                                                     {lerp(t, nullptr, t, t), "end"},
                                                     {lerp(t, t, nullptr, t), "weight"},
                                                     {lerp(t, t, t, nullptr), "out"},
                                                     {inplace_lerp(nullptr, t, t), "selfRef"}};
  for (const Comparison& comparison : comparisons()) {
    calls.emplace_back(comparison.tensor(t, nullptr, t), "other");
    calls.emplace_back(comparison.inplace_scalar(nullptr, s), "selfRef");
  }
  for (const auto& [call, name] : calls) {
    EXPECT_TRUE(lacks(call, name)) << name;
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    EXPECT_TRUE(
        failed_with(call.phase_1(nullptr, &executor), ACLNN_ERR_PARAM_NULLPTR, "workspaceSize"));
    EXPECT_TRUE(failed_with(call.phase_1(&size, nullptr), ACLNN_ERR_PARAM_NULLPTR, "executor"));
    EXPECT_TRUE(failed_with(call.phase_2(nullptr, 0, nullptr, nullptr), ACLNN_ERR_PARAM_NULLPTR,
                            "executor"));
  }
}

bool is_in(const DTypes& dtypes, aclDataType dtype) {
  return std::ranges::count(dtypes, dtype) > 0;
}

// A call that is accepted must also run.
void expect_outcome(const Call& call, bool accepted) {
  if (accepted) {
    EXPECT_NO_THROW(call.run());
  } else {
    EXPECT_TRUE(is_refused(call, "dtype"));
  }
}

void expect_outcomes(aclDataType a, aclDataType b, aclDataType c) {
  SCOPED_TRACE(testing::Message() << "dtypes " << a << ", " << b << ", " << c);
  const auto narrow = [](aclDataType dtype) { return is_in(kNarrowFloats, dtype); };
  const auto scalar_form = [](aclDataType dtype) {
    return is_in(kReals, dtype) || dtype == ACL_UINT16;
  };
  const bool promotes = (is_in(kReals, a) && is_in(kReals, b)) || (a == b && !is_complex(a));
  const bool scalar_promotes = promotes && scalar_form(a);
  const bool casts_back = is_float(a) || (!is_float(b) && (a != ACL_BOOL || b == ACL_BOOL));

  expect_outcome(lerps(one(a), one(b), Scalar(a, 1), one(c)), narrow(a) && a == b && is_float(c));
  expect_outcome(lerps(one(a), one(a), Scalar(b, 1), one(c)), narrow(a) && a == b && is_float(c));
  expect_outcome(inplace_lerps(one(a), one(b), Scalar(c, 1)), narrow(a) && a == b && narrow(c));
  expect_outcome(le_scalar(one(a), Scalar(b, 1), one(c)), scalar_promotes && scalar_form(c));
  expect_outcome(lt_tensor(one(a), one(b), one(c)), promotes);
  expect_outcome(logspace(Scalar(a, 1), Scalar(b, 1), 1, 2, one(c)),
                 narrow(a) && narrow(b) && narrow(c));
  expect_outcome(lerp(one(a), one(b), one(a), one(c)), narrow(a) && a == b && a == c);
  expect_outcome(inplace_lerp(one(a), one(b), one(c)), narrow(a) && a == b && a == c);
  expect_outcome(linspace(Scalar(a, 1), Scalar(b, 1), 1, one(c)),
                 is_in(kReals, a) && is_in(kReals, b) && is_in(kReals, c) && c != ACL_BOOL);
  if (b != c) return;
  const auto ordinary = [](aclDataType dtype) { return is_in(kReals, dtype) || is_complex(dtype); };
  for (const Comparison& comparison : comparisons()) {
    SCOPED_TRACE(comparison.name);
    const bool compares = promotes || (comparison.takes_complex() && ordinary(a) && ordinary(b));
    expect_outcome(comparison.tensor(one(a), one(b), one(ACL_BOOL)), compares);
    expect_outcome(comparison.inplace_tensor(one(a), one(b)), compares);
    expect_outcome(comparison.scalar(one(a), Scalar(b, 1), one(ACL_BOOL)), scalar_promotes);
    expect_outcome(comparison.inplace_scalar(one(a), Scalar(b, 1)), scalar_promotes && casts_back);
  }
  expect_outcome(sinc(one(a), one(b)), (is_in(kReals, a) && is_float(b)) ||
                                           ((is_in(kReals, a) || is_complex(a)) && is_complex(b)));
  expect_outcome(inplace_sinc(one(a)), is_in(kReals, a));
}

TEST(Arguments, ExactlyTheListedTypesAreAccepted) {
  DTypes all = kReals;
  all.insert(all.end(), {ACL_UINT16, ACL_UINT32, ACL_UINT64, ACL_COMPLEX64, ACL_COMPLEX128});
  for (const aclDataType a : all) {
    for (const aclDataType b : all) {
      for (const aclDataType c : all) expect_outcomes(a, b, c);
    }
  }
}

TEST(Arguments, AWrongTypeIsNamed) {
  const Tensor fp32 = one(ACL_FLOAT);
  const Scalar half(ACL_FLOAT16, 1);
  EXPECT_TRUE(is_refused(
      lerps(one(ACL_INT8), fp32, half, fp32),
      "aclnnLerpsGetWorkspaceSize: self has dtype int8; supported are fp16, bf16, fp32"));
  EXPECT_TRUE(is_refused(lerps(fp32, one(ACL_BF16), half, fp32),
                         "end has dtype bf16, but must match self"));
  EXPECT_TRUE(is_refused(lerps(fp32, fp32, half, fp32), "weight has dtype fp16"));
  EXPECT_TRUE(is_refused(lt_tensor(fp32, one(ACL_UINT32), fp32), "other has uint32"));
  EXPECT_TRUE(is_refused(sinc(one(ACL_COMPLEX64), fp32), "out has dtype fp32, to which complex64"));
  EXPECT_TRUE(is_refused(inplace_le_scalar(one(ACL_INT32), half),
                         "selfRef has dtype int32, to which fp32"));
  for (const aclDataType unknown : {ACL_DT_UNDEFINED, ACL_STRING, ACL_FLOAT4_E1M2}) {
    const auto tensor = Description{.data = fp32.data(), .dtype = unknown}.create();
    EXPECT_TRUE(is_refused(inplace_sinc(tensor.get()), "selfRef has dtype number"));
    EXPECT_TRUE(is_refused(le_scalar(fp32, Scalar(unknown, 0), fp32), "other has dtype number"));
  }
}

TEST(Arguments, ShapesMustBroadcastToTheOutput) {
  const auto shaped = [](const Shape& shape) { return Tensor(ACL_FLOAT, {shape}); };
  EXPECT_TRUE(is_refused(lt_tensor(shaped({2, 3}), shaped({2}), shaped({2, 3})),
                         "self [2, 3] and other [2] do not broadcast"));
  EXPECT_TRUE(is_refused(lt_tensor(shaped({0}), shaped({2}), shaped({0})), "do not broadcast"));
  EXPECT_TRUE(
      is_refused(lt_tensor(shaped({3}), shaped({3}), shaped({2, 3})), "out has shape [2, 3]"));
  EXPECT_TRUE(is_refused(sinc(shaped({3}), shaped({1, 3})), "out has shape [1, 3]"));
  EXPECT_TRUE(is_refused(sinc(shaped({1}), shaped({})), "out has shape []"));
  EXPECT_TRUE(is_refused(inplace_lt_tensor(shaped({3}), shaped({2, 3})), "selfRef has shape [3]"));
  EXPECT_EQ(lt_tensor(shaped({4, 1}), shaped({3}), shaped({4, 3})).plan(), ACLNN_SUCCESS);
}

TEST(Arguments, BadViewsAreRefusedAsInputsAndOutputs) {
  constexpr int64_t kHuge = int64_t{1} << 62;
  const Tensor good = Tensor::empty(ACL_FLOAT, 4);
  const Memory memory = allocate(64);
  auto* data = static_cast<char*>(memory.get());
  const std::vector<std::pair<Description, std::string>> faults = {
      {{.view = {Shape(9, 1)}, .data = data}, " has rank 9"},
      {{.view = {{-4}}, .data = data}, " has a negative size"},
      {{.view = {{4}, {-1}, 3}, .data = data}, " has a negative stride"},
      {{.view = {{4}, {1}, -1}, .data = data}, " has the negative offset"},
      {{.view = {{4}, {1}, 1}, .data = data}, " leaves its storage"},
      {{.view = {{4}, {2}}, .storage = {2, 3}, .data = data}, " leaves its storage"},
      {{.view = {{5}, {kHuge}}, .data = data}, " leaves its storage"},
      {{.view = {{kHuge, 4}, {0, 0}}, .data = data}, " has too many elements"},
      {{.storage = {-2, -2}, .data = data}, " has a negative size in its storage"},
      {{.data = nullptr}, " is not empty, but its data is null"},
      {{.data = data + 1}, " has data that is not aligned"},
      {{.data = data, .format = ACL_FORMAT_FRACTAL_NZ}, " has format 29"}};
  for (const auto& [description, text] : faults) {
    const auto bad = description.create();
    EXPECT_TRUE(is_refused(sinc(bad.get(), good), "self" + text));
    EXPECT_TRUE(is_refused(sinc(good, bad.get()), "out" + text));
  }
  EXPECT_TRUE(is_refused(sinc(good, Tensor(ACL_FLOAT, {{4}, {0}})), "out overlaps itself"));
  EXPECT_TRUE(good.storage() == Bytes(20, kJunk));
}

TEST(Arguments, NullDataIsRefusedEvenIfTheOutputIsEmpty) {
  const Tensor empty(ACL_FLOAT, {{0, 4}});
  EXPECT_TRUE(
      is_refused(lt_tensor(empty, Description{}.create().get(), empty), "other is not empty"));
}

TEST(Arguments, PlainFormatsCountAsNd) {
  const Tensor memory = Tensor::empty(ACL_FLOAT, 4);
  for (const aclFormat format : {ACL_FORMAT_NCHW, ACL_FORMAT_NHWC, ACL_FORMAT_NCL}) {
    EXPECT_EQ(
        inplace_sinc(Description{.data = memory.data(), .format = format}.create().get()).plan(),
        0);
  }
}

TEST(Arguments, EmptyTensorsSucceedWithoutData) {
  const auto empty = Description{.view = {{3, 0}}, .storage = {0}}.create();
  const Scalar scalar(ACL_FLOAT, 1);
  EXPECT_EQ(lerps(empty.get(), one(ACL_FLOAT), scalar, empty.get()).run(), 0);
  EXPECT_EQ(le_scalar(empty.get(), scalar, empty.get()).run(), 0);
  EXPECT_EQ(inplace_lt_tensor(empty.get(), empty.get()).run(), 0);
  EXPECT_EQ(inplace_sinc(empty.get()).run(), 0);
  EXPECT_EQ(logspace(scalar, scalar, 0, 2, empty.get()).run(), 0);
  EXPECT_EQ(linspace(scalar, scalar, 0, empty.get()).run(), 0);
}

TEST(Arguments, StepsMustMatchTheResult) {
  const Scalar scalar(ACL_FLOAT, 1);
  const Tensor result = Tensor::empty(ACL_FLOAT, 4);
  EXPECT_TRUE(is_refused(logspace(scalar, scalar, -1, 2, result), "steps is -1"));
  EXPECT_TRUE(is_refused(logspace(scalar, scalar, 5, 2, result),
                         "result holds 4 elements, but steps is 5"));
  constexpr int64_t kTooMany = (int64_t{1} << 40) + 1;
  const auto vast =
      Description{.view = {{kTooMany}}, .storage = {kTooMany}, .data = result.data()}.create();
  EXPECT_TRUE(is_refused(logspace(scalar, scalar, kTooMany, 2, vast.get()), "the most is"));
  EXPECT_TRUE(is_refused(linspace(scalar, scalar, kTooMany, vast.get()), "the most is"));
  EXPECT_TRUE(is_refused(linspace(scalar, scalar, 3, result), "out holds 4 elements"));
}

TEST(Arguments, AnExecutorDoesNotRunAsASibling) {
  const Tensor tensor = one(ACL_FLOAT);
  const Scalar scalar(ACL_FLOAT, 1);
  Call call = lt_tensor(tensor, tensor, tensor);
  for (const Comparison& comparison : comparisons()) {
    call.phase_2 = comparison.scalar(tensor, scalar, tensor).phase_2;
    EXPECT_THAT([&] { call.run(); }, testing::ThrowsMessage<std::runtime_error>(
                                         testing::HasSubstr("another operator, LtTensor")));
  }
}

}  // namespace
}  // namespace aclnn::test
