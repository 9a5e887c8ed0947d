// The calls of the simulated install on which other tests' verdicts rest.
#include <acl/acl.h>
#include <aclnnop/aclnn_sinc.h>
#include <gtest/gtest.h>

#include <vector>

namespace {

class FakeCann : public testing::Test {
 protected:
  // This is long enough for a copy to be put off.
  static constexpr int64_t kCount = 3 << 20;
  static constexpr size_t kBytes = kCount * sizeof(float);

  void SetUp() override {
    aclInit(nullptr);
    ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
    ASSERT_EQ(aclrtCreateStream(&stream_), ACL_SUCCESS);
  }
  void TearDown() override { aclrtDestroyStream(stream_); }

  static void fill(void* memory, float value) {
    const std::vector<float> values(kCount, value);
    aclrtMemcpy(memory, kBytes, values.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE);
  }
  static void* filled_with(float value) {
    void* memory = nullptr;
    EXPECT_EQ(aclrtMalloc(&memory, kBytes, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
    fill(memory, value);
    return memory;
  }
  static float last_of(const void* memory) {
    std::vector<float> values(kCount);
    aclrtMemcpy(values.data(), kBytes, memory, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);
    return values.back();
  }
  static aclTensor* tensor_in(void* memory) {
    return aclCreateTensor(&kCount, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &kCount, 1, memory);
  }
  void copy(void* to, const void* from) const {
    aclrtMemcpyAsync(to, kBytes, from, kBytes, ACL_MEMCPY_DEVICE_TO_DEVICE, stream_);
  }

  aclrtStream stream_ = nullptr;
};

TEST_F(FakeCann, LargeCopiesTakeEffectInOrderOnceTheStreamIsWaitedFor) {
  const std::vector<void*> memory = {filled_with(0), filled_with(1), filled_with(2),
                                     filled_with(3)};
  copy(memory[1], memory[0]);
  copy(memory[2], memory[1]);
  copy(memory[0], memory[3]);
  EXPECT_EQ(last_of(memory[2]), 2);
  aclrtSynchronizeStream(stream_);
  fill(memory[3], 4);
  aclrtFree(memory[1]);
  EXPECT_EQ(last_of(memory[2]), 0);
  EXPECT_EQ(last_of(memory[0]), 3);
  for (const size_t i : {0, 2, 3}) aclrtFree(memory[i]);
}

TEST_F(FakeCann, EachLaunchUsesTheAddressesThatItWasQueuedWith) {
  const std::vector<void*> memory = {filled_with(0), filled_with(5), filled_with(7), filled_with(7),
                                     filled_with(7)};
  aclTensor* self = tensor_in(memory[0]);
  aclTensor* out = tensor_in(memory[2]);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  ASSERT_EQ(aclnnSincGetWorkspaceSize(self, out, &size, &executor), 0);
  ASSERT_EQ(aclSetAclOpExecutorRepeatable(executor), 0);
  aclnnSinc(nullptr, 0, executor, stream_);
  EXPECT_EQ(aclSetInputTensorAddr(executor, 0, self, memory[1]), 0);
  EXPECT_EQ(aclSetOutputTensorAddr(executor, 0, out, memory[3]), 0);
  aclnnSinc(nullptr, 0, executor, stream_);
  EXPECT_EQ(aclSetTensorAddr(executor, 0, self, memory[0]), 0);
  copy(memory[4], memory[3]);
  aclnnSinc(nullptr, 0, executor, stream_);
  aclrtSynchronizeStream(stream_);
  EXPECT_EQ(last_of(memory[2]), 1);
  EXPECT_EQ(last_of(memory[4]), 0);
  EXPECT_EQ(last_of(memory[3]), 1);
  aclDestroyAclOpExecutor(executor);
  for (const aclTensor* tensor : {self, out}) aclDestroyTensor(tensor);
  for (void* allocation : memory) aclrtFree(allocation);
}

TEST_F(FakeCann, HasArraysAndLists) {
  const aclIntArray* array = aclCreateIntArray(&kCount, 1);
  const std::vector<const aclTensor*> members = {tensor_in(nullptr), tensor_in(nullptr)};
  const aclTensorList* list = aclCreateTensorList(members.data(), members.size());
  uint64_t size = 0;
  EXPECT_EQ(aclGetIntArraySize(array, &size), 0);
  EXPECT_EQ(size, 1);
  EXPECT_EQ(aclGetTensorListSize(list, &size), 0);
  EXPECT_EQ(size, 2);
  EXPECT_EQ(aclDestroyIntArray(array), 0);
  EXPECT_EQ(aclDestroyTensorList(list), 0);
}

}  // namespace
