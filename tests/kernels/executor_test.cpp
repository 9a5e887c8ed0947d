// The life of an executor, and the workspace.
#include <thread>

#include "harness.h"

namespace aclnn::test {
namespace {

struct Planned {
  explicit Planned(const Call& call) { check(call.phase_1(&size, &executor)); }

  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
};

testing::AssertionResult is_freed(aclOpExecutor* executor) {
  return failed_with(aclDestroyAclOpExecutor(executor), ACLNN_ERR_PARAM_INVALID,
                     "not a live executor");
}

TEST(Executor, IsFreedByPhaseTwo) {
  const Tensor self = Tensor::of(ACL_FLOAT, {0});
  const Planned planned(inplace_sinc(self));
  EXPECT_EQ(self.read(), Numbers{0}) << "phase 1 must not run the operator";
  check(aclnnInplaceSinc(nullptr, 0, planned.executor, nullptr));
  EXPECT_TRUE(failed_with(aclnnInplaceSinc(nullptr, 0, planned.executor, nullptr),
                          ACLNN_ERR_PARAM_INVALID, "executor"));
  EXPECT_TRUE(is_freed(planned.executor));
  EXPECT_EQ(self.read(), Numbers{1});
}

TEST(Executor, RepeatsWithTheScalarThatItCaptured) {
  const Tensor self = Tensor::of(ACL_FLOAT, {0});
  const Tensor end = Tensor::of(ACL_FLOAT, {8});
  const Planned planned(inplace_lerps(self, end, Scalar(ACL_FLOAT16, 0.5)));
  check(aclSetAclOpExecutorRepeatable(planned.executor));
  for (const Number expected : {4, 6, 7}) {
    check(aclnnInplaceLerps(nullptr, 0, planned.executor, nullptr));
    EXPECT_EQ(self.read(), Numbers{expected});
  }
  EXPECT_EQ(aclDestroyAclOpExecutor(planned.executor), ACLNN_SUCCESS);
}

TEST(Executor, FollowsReboundTensors) {
  const View view{{2}, {1}, 1};
  const Tensor self(ACL_FLOAT, view, {0, 1});
  const Tensor out(ACL_FLOAT, view);
  const Tensor new_self(ACL_FLOAT, view, {1, 0});
  const Tensor new_out(ACL_FLOAT, view);
  const Planned planned(sinc(self, out));
  check(aclSetAclOpExecutorRepeatable(planned.executor));

  check(aclSetInputTensorAddr(planned.executor, 0, self, new_self.data()));
  check(aclnnSinc(nullptr, 0, planned.executor, nullptr));
  EXPECT_EQ(out.read(), (Numbers{0, 1}));

  check(aclSetTensorAddr(planned.executor, 0, self, self.data()));
  check(aclSetOutputTensorAddr(planned.executor, 0, out, new_out.data()));
  check(aclnnSinc(nullptr, 0, planned.executor, nullptr));
  EXPECT_EQ(new_out.read(), (Numbers{1, 0}));
  EXPECT_EQ(out.read(), (Numbers{0, 1}));

  EXPECT_TRUE(failed_with(aclSetTensorAddr(planned.executor, 0, new_out, nullptr),
                          ACLNN_ERR_PARAM_INVALID, "tensor is not"));
  EXPECT_TRUE(failed_with(aclSetTensorAddr(planned.executor, 0, nullptr, nullptr),
                          ACLNN_ERR_INNER_NULLPTR, "tensor"));
  check(aclSetRawTensorAddr(out, nullptr));
  EXPECT_TRUE(failed_with(aclnnSinc(nullptr, 0, planned.executor, nullptr), ACLNN_ERR_PARAM_INVALID,
                          "out is not empty"));
  check(aclDestroyAclOpExecutor(planned.executor));
}

TEST(Executor, NullIsAnInnerError) {
  EXPECT_TRUE(
      failed_with(aclSetAclOpExecutorRepeatable(nullptr), ACLNN_ERR_INNER_NULLPTR, "executor"));
  EXPECT_TRUE(failed_with(aclDestroyAclOpExecutor(nullptr), ACLNN_ERR_INNER_NULLPTR, "executor"));
  EXPECT_TRUE(failed_with(aclSetTensorAddr(nullptr, 0, Tensor::empty(ACL_FLOAT, 1), nullptr),
                          ACLNN_ERR_INNER_NULLPTR, "executor"));
}

TEST(Executor, AFailedPhaseTwoWritesNothingAndFreesIt) {
  const Tensor storage = Tensor::of(ACL_FLOAT, {0, 1, 2});
  const Tensor self = storage.alias(ACL_FLOAT, {{2}});
  const Tensor out = storage.alias(ACL_FLOAT, {{2}, {1}, 1});
  const Memory workspace = allocate(1024);
  auto* space = static_cast<char*>(workspace.get());
  const auto expect_failure = [&](auto phase_2, int status, const std::string& text) {
    const Planned planned(sinc(self, out));
    EXPECT_TRUE(failed_with(phase_2(planned.size, planned.executor), status, text));
    EXPECT_TRUE(is_freed(planned.executor));
  };
  using Executor = aclOpExecutor*;
  expect_failure([&](uint64_t size, Executor e) { return aclnnSinc(space, size - 1, e, nullptr); },
                 ACLNN_ERR_PARAM_INVALID, "workspaceSize");
  expect_failure([&](uint64_t size, Executor e) { return aclnnSinc(space + 1, size, e, nullptr); },
                 ACLNN_ERR_PARAM_INVALID, "workspace is not aligned");
  expect_failure([&](uint64_t size, Executor e) { return aclnnLerps(space, size, e, nullptr); },
                 ACLNN_ERR_PARAM_INVALID, "another operator");
  expect_failure([&](uint64_t size, Executor e) { return aclnnSinc(space, size, e, space); },
                 ACLNN_ERR_RUNTIME_ERROR, "stream");
  expect_failure(
      [&](uint64_t size, Executor e) {
        check(aclSetAclOpExecutorRepeatable(e));
        return aclnnSinc(nullptr, size, e, nullptr);
      },
      ACLNN_ERR_PARAM_NULLPTR, "workspace is null");
  EXPECT_EQ(storage.read(), (Numbers{0, 1, 2}));
}

Numbers some_values(size_t count) {
  Random random(1);
  return random_uniform(ACL_FLOAT, count, 5, random);
}

TEST(Workspace, IsNotNeededForSeparateOrIdenticalViews) {
  const Tensor storage = Tensor::of(ACL_FLOAT, some_values(200));
  const Tensor low = storage.alias(ACL_FLOAT, {{100}});
  EXPECT_EQ(sinc(low, storage.alias(ACL_FLOAT, {{100}, {1}, 100})).run(), 0);
  EXPECT_EQ(sinc(low, storage.alias(ACL_FLOAT, {{100}})).run(), 0);
  EXPECT_EQ(inplace_lt_tensor(low, low).run(), 0);
}

TEST(Workspace, MakesAnOverlappedInputActAsACopy) {
  struct Overlap {
    View self;
    View end;
    View out;
    aclDataType out_type = ACL_FLOAT;
  };
  const Shape square = {200, 200};
  const std::vector<Overlap> overlaps = {{{square}, {square, {}, 2}, {square, {}, 1}},
                                         {{square}, {square, {1, 200}}, {square}},
                                         {{square}, {{200}}, {square}},
                                         {{square}, {{}, {}, 777}, {square}},
                                         {{square}, {square}, {square}, ACL_DOUBLE},
                                         {{square}, {square}, {square}, ACL_FLOAT16}};
  const Numbers values = some_values(80000);
  const Scalar weight(ACL_FLOAT, 0.25);
  for (const Overlap& overlap : overlaps) {
    const Tensor storage = Tensor::of(ACL_FLOAT, values);
    const Tensor self = storage.alias(ACL_FLOAT, overlap.self);
    const Tensor end = storage.alias(ACL_FLOAT, overlap.end);
    const Tensor apart(overlap.out_type, overlap.out);
    EXPECT_EQ(lerps(self, end, weight, apart).run(), 0);
    const Tensor out = storage.alias(overlap.out_type, overlap.out);
    EXPECT_GT(lerps(self, end, weight, out).run(), 0);
    EXPECT_TRUE(all_identical(out.read(), apart.read()));
  }
}

TEST(Workspace, AnOverlapMadeByRebindingIsHandledToo) {
  const Tensor storage = Tensor::of(ACL_FLOAT, some_values(1001));
  const Tensor self = storage.alias(ACL_FLOAT, {{1000}});
  const View shifted{{1000}, {1}, 1};
  const Tensor out(ACL_FLOAT, shifted);
  sinc(self, out).run();
  const Planned planned(sinc(self, out));
  ASSERT_EQ(planned.size, 0);
  check(aclSetOutputTensorAddr(planned.executor, 0, out, storage.data()));
  check(aclnnSinc(nullptr, 0, planned.executor, nullptr));
  EXPECT_TRUE(all_identical(storage.alias(ACL_FLOAT, shifted).read(), out.read()));
}

TEST(Threads, MayRunOperatorsAtOnce) {
  const Tensor self(ACL_FLOAT, {{200, 300}, {1, 200}}, some_values(60000));
  const auto run_once = [&] {
    aclrtStream stream = nullptr;
    check(aclrtSetDevice(0));
    check(aclrtCreateStream(&stream));
    const Tensor out(ACL_FLOAT, {{200, 300}});
    check(aclnnSinc(nullptr, 0, Planned(sinc(self, out)).executor, stream));
    check(aclrtSynchronizeStream(stream));
    check(aclrtDestroyStream(stream));
    return out.storage();
  };
  const Bytes expected = run_once();
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int round = 0; round < 20; ++round) EXPECT_TRUE(run_once() == expected);
    });
  }
}

}  // namespace
}  // namespace aclnn::test
