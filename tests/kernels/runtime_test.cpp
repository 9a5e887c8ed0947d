// The calls around the operators.
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "harness.h"

namespace aclnn::test {
namespace {

constexpr int kInvalid = ACL_ERROR_INVALID_PARAM;
constexpr int kRuntimeInvalid = ACL_ERROR_RT_PARAM_INVALID;

TEST(Runtime, InitAndFinalizeAlternate) {
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(aclInit(nullptr), ACL_SUCCESS);
    EXPECT_TRUE(failed_with(aclInit(nullptr), ACL_ERROR_REPEAT_INITIALIZE, "already"));
    EXPECT_EQ(aclnnInit(nullptr), ACLNN_SUCCESS);
    EXPECT_EQ(aclnnFinalize(), ACLNN_SUCCESS);
    EXPECT_EQ(aclFinalize(), ACL_SUCCESS);
    EXPECT_TRUE(failed_with(aclFinalize(), ACL_ERROR_REPEAT_FINALIZE, "not initialized"));
  }
}

TEST(Runtime, AnUnknownTargetFailsInit) {
  setenv("ACLNN_CPU_TARGET", "AVX9", 1);
  EXPECT_TRUE(failed_with(aclInit(nullptr), kInvalid, "ACLNN_CPU_TARGET is 'AVX9'"));
  unsetenv("ACLNN_CPU_TARGET");
  check(aclInit(nullptr));
  const std::string name = aclrtGetSocName();
  check(aclFinalize());
  EXPECT_TRUE(name.starts_with("opgauge-cpu: ")) << name;
  EXPECT_TRUE(name.ends_with(" (" + OnEachTarget::targets().front() + ")")) << name;
}

TEST(Runtime, DescribesItself) {
  uint32_t count = 0;
  check(aclrtGetDeviceCount(&count));
  EXPECT_EQ(count, 1);
  int32_t major = 0;
  int32_t minor = 0;
  int32_t patch = -1;
  check(aclrtGetVersion(&major, &minor, &patch));
  EXPECT_EQ((Shape{major, minor, patch}), (Shape{1, 17, 0}));
  auto mode = ACL_RT_OVERFLOW_MODE_UNDEF;
  check(aclrtGetDeviceSatMode(&mode));
  EXPECT_EQ(mode, ACL_RT_OVERFLOW_MODE_INFNAN);
  EXPECT_EQ(aclrtSetDeviceSatMode(mode), ACL_SUCCESS);
  EXPECT_TRUE(failed_with(aclrtSetDeviceSatMode(ACL_RT_OVERFLOW_MODE_SATURATION),
                          ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "mode"));
}

TEST(Runtime, NullResultsAreRefused) {
  size_t size = 0;
  for (const aclError status :
       {aclrtGetDeviceCount(nullptr), aclrtGetDevice(nullptr), aclrtCreateContext(nullptr, 0),
        aclrtGetCurrentContext(nullptr), aclrtCreateStream(nullptr), aclrtCreateEvent(nullptr),
        aclrtMalloc(nullptr, 1, ACL_MEM_MALLOC_HUGE_FIRST), aclrtMallocHost(nullptr, 1),
        aclrtGetMemInfo(ACL_HBM_MEM, &size, nullptr), aclrtGetVersion(nullptr, nullptr, nullptr),
        aclrtGetDeviceSatMode(nullptr), aclrtQueryEventStatus(&size, nullptr),
        aclrtEventElapsedTime(nullptr, &size, &size)}) {
    EXPECT_EQ(status, kInvalid);
  }
}

TEST(Runtime, AMessageBelongsToItsThreadAndIsReadOnce) {
  aclrtFree(nullptr);
  std::jthread([] { EXPECT_EQ(aclGetRecentErrMsg(), nullptr); }).join();
  EXPECT_STREQ(aclGetRecentErrMsg(), "aclrtFree: devPtr is null");
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
}

TEST(Runtime, TheCurrentDeviceBelongsToItsThread) {
  EXPECT_TRUE(failed_with(aclrtSetDevice(1), ACL_ERROR_RT_INVALID_DEVICEID, "deviceId is 1"));
  EXPECT_TRUE(failed_with(aclrtResetDevice(-1), ACL_ERROR_RT_INVALID_DEVICEID, "deviceId is -1"));
  check(aclrtSetDevice(0));
  int32_t id = -1;
  std::jthread([&] { EXPECT_EQ(aclrtGetDevice(&id), ACL_ERROR_RT_CONTEXT_NULL); }).join();
  check(aclrtGetDevice(&id));
  EXPECT_EQ(id, 0);
  check(aclrtSynchronizeDevice());
  check(aclrtResetDevice(0));
  EXPECT_TRUE(failed_with(aclrtGetDevice(&id), ACL_ERROR_RT_CONTEXT_NULL, "aclrtSetDevice"));
}

TEST(Runtime, ContextsAreMadeSwitchedAndDestroyed) {
  aclrtContext initial = nullptr;
  aclrtContext made = nullptr;
  aclrtContext current = nullptr;
  check(aclrtSetDevice(0));
  check(aclrtGetCurrentContext(&initial));
  check(aclrtCreateContext(&made, 0));
  check(aclrtGetCurrentContext(&current));
  EXPECT_EQ(current, made);
  check(aclrtDestroyContext(made));
  EXPECT_EQ(aclrtGetCurrentContext(&current), ACL_ERROR_RT_CONTEXT_NULL);
  EXPECT_TRUE(
      failed_with(aclrtSetCurrentContext(made), ACL_ERROR_RT_CONTEXT_NULL, "not a live context"));
  EXPECT_TRUE(failed_with(aclrtDestroyContext(initial), kRuntimeInvalid, "default"));
  check(aclrtSetCurrentContext(initial));
  check(aclrtGetCurrentContext(&current));
  EXPECT_EQ(current, initial);
}

TEST(Runtime, ADestroyedStreamIsRefused) {
  aclrtStream stream = nullptr;
  check(aclrtCreateStream(&stream));
  check(aclrtSynchronizeStreamWithTimeout(stream, 0));
  check(aclrtSynchronizeStreamWithTimeout(stream, -1));
  EXPECT_TRUE(
      failed_with(aclrtSynchronizeStreamWithTimeout(stream, -2), kRuntimeInvalid, "timeout"));
  check(aclrtDestroyStream(stream));
  EXPECT_TRUE(failed_with(aclrtSynchronizeStream(stream), ACL_ERROR_RT_STREAM_CONTEXT, "stream"));
  EXPECT_TRUE(failed_with(aclrtDestroyStream(stream), ACL_ERROR_RT_STREAM_CONTEXT, "stream"));
}

bool is_complete(aclrtEvent event) {
  auto status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
  check(aclrtQueryEventStatus(event, &status));
  return status == ACL_EVENT_RECORDED_STATUS_COMPLETE;
}

TEST(Runtime, EventsMeasureMilliseconds) {
  using Clock = std::chrono::steady_clock;
  aclrtEvent start = nullptr;
  aclrtEvent end = nullptr;
  check(aclrtCreateEvent(&start));
  check(aclrtCreateEventExWithFlag(&end, ACL_EVENT_TIME_LINE));
  float ms = -1;
  EXPECT_FALSE(is_complete(start));
  EXPECT_TRUE(failed_with(aclrtEventElapsedTime(&ms, start, end), ACL_ERROR_RT_INTERNAL_ERROR,
                          "startEvent"));

  const auto before = Clock::now();
  check(aclrtRecordEvent(start, nullptr));
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  check(aclrtRecordEvent(end, nullptr));
  check(aclrtStreamWaitEvent(nullptr, end));
  check(aclrtSynchronizeEvent(end));
  const std::chrono::duration<float, std::milli> around = Clock::now() - before;
  EXPECT_TRUE(is_complete(end));
  check(aclrtEventElapsedTime(&ms, start, end));
  EXPECT_GE(ms, 2);
  EXPECT_LE(ms, around.count());
  EXPECT_EQ(aclrtEventElapsedTime(&ms, end, start), ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL);

  check(aclrtResetEvent(end, nullptr));
  EXPECT_FALSE(is_complete(end));
  check(aclrtDestroyEvent(start));
  check(aclrtDestroyEvent(end));
  EXPECT_TRUE(failed_with(aclrtRecordEvent(end, nullptr), kRuntimeInvalid, "not a live event"));
}

TEST(Runtime, AnEventWithFlagsNeedsATimeLineToBeTimed) {
  aclrtEvent event = nullptr;
  EXPECT_TRUE(failed_with(aclrtCreateEventWithFlag(&event, ACL_EVENT_IPC),
                          ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "flag"));
  check(aclrtCreateEventWithFlag(&event, ACL_EVENT_SYNC));
  check(aclrtRecordEvent(event, nullptr));
  float ms = 0;
  EXPECT_TRUE(failed_with(aclrtEventElapsedTime(&ms, event, event),
                          ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "ACL_EVENT_TIME_LINE"));
  check(aclrtDestroyEvent(event));
}

TEST(Runtime, AllocationsAreAlignedAndFreedOnce) {
  void* pointer = nullptr;
  EXPECT_TRUE(
      failed_with(aclrtMalloc(&pointer, 0, ACL_MEM_MALLOC_HUGE_FIRST), kInvalid, "size is 0"));
  EXPECT_TRUE(failed_with(aclrtMallocHost(&pointer, 0), kInvalid, "size is 0"));
  EXPECT_TRUE(failed_with(aclrtMalloc(&pointer, size_t{1} << 60, ACL_MEM_MALLOC_HUGE_FIRST),
                          ACL_ERROR_RT_MEMORY_ALLOCATION, "no memory"));
  EXPECT_EQ(pointer, nullptr);
  for (const size_t size : {1, 1000, 5 << 20}) {
    check(aclrtMalloc(&pointer, size, ACL_MEM_MALLOC_NORMAL_ONLY));
    EXPECT_EQ(reinterpret_cast<uintptr_t>(pointer) % 64, 0);
    EXPECT_TRUE(failed_with(aclrtFreeHost(pointer), kRuntimeInvalid, "hostPtr"));
    check(aclrtFree(pointer));
    EXPECT_TRUE(failed_with(aclrtFree(pointer), kRuntimeInvalid, "devPtr"));
  }
  check(aclrtMallocHost(&pointer, 8));
  EXPECT_EQ(aclrtFreeHost(pointer), ACL_SUCCESS);
}

TEST(Runtime, MemoryInfoFitsTheMachine) {
  size_t free = 0;
  size_t total = 0;
  check(aclrtResetDevice(0));
  EXPECT_EQ(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total), ACL_ERROR_RT_CONTEXT_NULL);
  check(aclrtSetDevice(0));
  check(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total));
  EXPECT_GT(free, 1 << 20);
  EXPECT_LE(free, total);
  EXPECT_LE(total, sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

TEST(Runtime, CopiesAndFillsCheckTheirArguments) {
  Bytes bytes(8);
  void* data = bytes.data();
  constexpr auto kKind = ACL_MEMCPY_HOST_TO_HOST;
  EXPECT_EQ(aclrtMemcpy(nullptr, 0, nullptr, 0, kKind), ACL_SUCCESS);
  EXPECT_EQ(aclrtMemset(nullptr, 0, 0, 0), ACL_SUCCESS);
  EXPECT_TRUE(failed_with(aclrtMemcpy(nullptr, 0, data, 1, kKind), kInvalid, "dst"));
  EXPECT_TRUE(failed_with(aclrtMemcpyAsync(data, 1, nullptr, 1, kKind, nullptr), kInvalid, "src"));
  EXPECT_TRUE(failed_with(aclrtMemcpy(data, 1, data, 2, kKind), kRuntimeInvalid, "destMax"));
  EXPECT_TRUE(failed_with(aclrtMemset(nullptr, 1, 0, 1), kInvalid, "devPtr"));
  EXPECT_TRUE(failed_with(aclrtMemsetAsync(data, 1, 7, 2, nullptr), kRuntimeInvalid, "maxCount"));
  EXPECT_EQ(bytes, Bytes(8));
}

ACLNN_TEST_ON_EACH_TARGET(Transfer);

TEST_P(Transfer, CopiesAndFillsExactlyTheBytesAskedFor) {
  for (const size_t count : {1, 63, 4096, 4099, 1000003}) {
    // The second distance makes the two ranges overlap.
    for (const size_t distance : {count + 2, size_t{5}}) {
      Bytes expected(2 * count + 16);
      std::ranges::generate(expected, Random(1));
      const size_t size = expected.size();
      const Memory memory = allocate(size);
      auto* device = static_cast<uint8_t*>(memory.get());
      check(aclrtMemcpy(device, size, expected.data(), size, ACL_MEMCPY_HOST_TO_DEVICE));
      check(aclrtMemcpyAsync(device + 1 + distance, count, device + 1, count,
                             ACL_MEMCPY_DEVICE_TO_DEVICE, nullptr));
      check(aclrtMemsetAsync(device + 2, count, 0x107, count / 2, nullptr));
      check(aclrtSynchronizeStream(nullptr));
      std::copy_backward(&expected[1], &expected[1 + count], &expected[1 + distance + count]);
      std::fill_n(&expected[2], count / 2, 7);

      Bytes actual(size);
      check(aclrtMemcpy(actual.data(), size, device, size, ACL_MEMCPY_DEVICE_TO_HOST));
      EXPECT_TRUE(actual == expected) << count;
    }
  }
}

Shape array_of(decltype(&aclGetViewShape) getter, const aclTensor* tensor) {
  int64_t* values = nullptr;
  uint64_t count = 0;
  EXPECT_EQ(getter(nullptr, &values, &count), ACLNN_ERR_PARAM_NULLPTR);
  check(getter(tensor, &values, &count));
  Shape result(values, values + count);
  delete[] values;
  return result;
}

TEST(Runtime, ATensorKeepsItsDescription) {
  const Tensor tensor(ACL_INT16, {{2, 3}, {}, 4});
  EXPECT_EQ(array_of(aclGetViewShape, tensor), (Shape{2, 3}));
  EXPECT_EQ(array_of(aclGetViewStrides, tensor), (Shape{3, 1}));
  EXPECT_EQ(array_of(aclGetStorageShape, tensor), Shape{11});
  int64_t offset = 0;
  aclFormat format = ACL_FORMAT_UNDEFINED;
  aclDataType dtype = ACL_DT_UNDEFINED;
  void* data = nullptr;
  check(aclGetViewOffset(tensor, &offset));
  check(aclGetFormat(tensor, &format));
  check(aclGetDataType(tensor, &dtype));
  check(aclGetRawTensorAddr(tensor, &data));
  EXPECT_EQ(offset, 4);
  EXPECT_EQ(format, ACL_FORMAT_ND);
  EXPECT_EQ(dtype, ACL_INT16);
  EXPECT_EQ(data, tensor.data());
  EXPECT_TRUE(failed_with(aclGetFormat(tensor, nullptr), ACLNN_ERR_PARAM_NULLPTR, "format"));
}

TEST(Runtime, NullMakesNoTensorOrScalarAndIsSafeToDestroy) {
  EXPECT_EQ(aclCreateTensor(nullptr, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, nullptr),
            nullptr);
  EXPECT_EQ(aclCreateScalar(nullptr, ACL_FLOAT), nullptr);
  EXPECT_EQ(aclDestroyTensor(nullptr), ACLNN_SUCCESS);
  EXPECT_EQ(aclDestroyScalar(nullptr), ACLNN_SUCCESS);
}

TEST(Runtime, ConvertsEveryFp16Value) {
  for (uint32_t bits = 0; bits <= 0xffff; ++bits) {
    const float value = aclFloat16ToFloat(bits);
    ASSERT_TRUE(identical(value, decode(ACL_FLOAT16, bits)));
    ASSERT_TRUE(identical(value, decode(ACL_FLOAT16, aclFloatToFloat16(value))));
  }
}

TEST(Runtime, ASecondCopyOfTheLibraryKeepsToItself) {
  Dl_info original{};
  ASSERT_NE(dladdr(dlsym(RTLD_DEFAULT, "aclrtMalloc"), &original), 0);
  const std::string path = testing::TempDir() + "libaclnn_copy_" + std::to_string(getpid()) + ".so";
  std::filesystem::copy_file(original.dli_fname, path);
  void* copy = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  std::filesystem::remove(path);
  ASSERT_NE(copy, nullptr) << dlerror();

  const auto targets = OnEachTarget::targets();
  check(aclInit(nullptr));
  setenv("ACLNN_CPU_TARGET", targets.back().c_str(), 1);
  EXPECT_EQ(reinterpret_cast<decltype(&aclInit)>(dlsym(copy, "aclInit"))(nullptr), ACL_SUCCESS);
  unsetenv("ACLNN_CPU_TARGET");
  const std::string name =
      reinterpret_cast<decltype(&aclrtGetSocName)>(dlsym(copy, "aclrtGetSocName"))();
  EXPECT_TRUE(name.ends_with(targets.back() + ")"));
  EXPECT_TRUE(std::string(aclrtGetSocName()).ends_with(targets.front() + ")"));
  check(aclFinalize());
  EXPECT_EQ(dlclose(copy), 0);
}

}  // namespace
}  // namespace aclnn::test
