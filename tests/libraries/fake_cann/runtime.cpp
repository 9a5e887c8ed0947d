// libacl_rt.so, or libascendcl.so.
#include <acl/acl.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#include "libraries/fake_cann/device.h"

namespace fake_cann {
namespace {

constexpr double kLaunchUs = 200;
constexpr double kKernelUs = 7;
constexpr double kCopyBytesPerUs = 1e6;

std::vector<std::function<void()>> queue;
double host_us = 0;
double device_busy_until_us = 0;

double occupy_device(double duration_us) {
  return device_busy_until_us = std::max(device_busy_until_us, host_us) + duration_us;
}

double& time_of(aclrtEvent event) { return *static_cast<double*>(event); }

}  // namespace

void* find_real(const char* name) {
  static void* const library = dlopen(PLANTED_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  return dlsym(library, name);
}

void enqueue_kernel(std::function<void()> work) {
  host_us += kLaunchUs;
  occupy_device(kKernelUs);
  queue.push_back(std::move(work));
}

}  // namespace fake_cann

using namespace fake_cann;

aclError aclInit(const char* configPath) { return REAL(aclInit)(configPath); }
const char* aclrtGetSocName() { return REAL(aclrtGetSocName)(); }
const char* aclGetRecentErrMsg() { return REAL(aclGetRecentErrMsg)(); }
aclError aclrtCreateStream(aclrtStream* stream) { return REAL(aclrtCreateStream)(stream); }
aclError aclrtDestroyStream(aclrtStream stream) { return REAL(aclrtDestroyStream)(stream); }

aclError aclrtGetDeviceCount(uint32_t* count) {
  *count = std::getenv("FAKE_CANN_NO_CARD") != nullptr ? 0 : 2;
  return ACL_SUCCESS;
}

aclError aclrtSetDevice(int32_t /*deviceId*/) {
  return std::getenv("FAKE_CANN_NO_CARD") != nullptr ? ACL_ERROR_RT_NO_DEVICE
                                                     : REAL(aclrtSetDevice)(0);
}

aclError aclrtSynchronizeStream(aclrtStream /*stream*/) {
  for (const auto& work : std::exchange(queue, {})) work();
  host_us = std::max(host_us, device_busy_until_us);
  return ACL_SUCCESS;
}

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  if (size == 0) return ACL_ERROR_INVALID_PARAM;
  const aclError status = REAL(aclrtMalloc)(devPtr, size, policy);
  if (status == ACL_SUCCESS) *devPtr = translate(*devPtr);
  return status;
}

aclError aclrtFree(void* devPtr) { return REAL(aclrtFree)(translate(devPtr)); }

aclError aclrtMemcpy(void* dst, size_t /*destMax*/, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
  const bool uploads = kind == ACL_MEMCPY_HOST_TO_DEVICE;
  std::memcpy(uploads ? translate(dst) : dst, uploads ? src : translate(src), count);
  return ACL_SUCCESS;
}

aclError aclrtMemcpyAsync(void* dst, size_t /*destMax*/, const void* src, size_t count,
                          aclrtMemcpyKind /*kind*/, aclrtStream /*stream*/) {
  // Only the flush of the cache is this large, and nothing reads it.
  constexpr size_t kOnlySimulated = 8 << 20;
  occupy_device(static_cast<double>(count) / kCopyBytesPerUs);
  if (count < kOnlySimulated) {
    queue.emplace_back([=] { std::memcpy(translate(dst), translate(src), count); });
  }
  return ACL_SUCCESS;
}

aclError aclrtCreateEvent(aclrtEvent* event) {
  *event = new double;
  return ACL_SUCCESS;
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  delete &time_of(event);
  return ACL_SUCCESS;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream /*stream*/) {
  time_of(event) = occupy_device(0);
  return ACL_SUCCESS;
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  *status = time_of(event) > host_us ? ACL_EVENT_RECORDED_STATUS_NOT_READY
                                     : ACL_EVENT_RECORDED_STATUS_COMPLETE;
  return ACL_SUCCESS;
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  if (time_of(endEvent) > host_us) return ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID;
  *ms = static_cast<float>((time_of(endEvent) - time_of(startEvent)) / 1e3);
  return ACL_SUCCESS;
}
