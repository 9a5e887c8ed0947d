// This stands in for libacl_rt.so or libascendcl.so.
#include <acl/acl.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "libraries/fake_cann/device.h"
#include "libraries/fake_cann/memory.h"

namespace fake_cann {
namespace {

constexpr double kLaunchUs = 200;
constexpr double kKernelUs = 7;
constexpr double kCopyBytesPerUs = 1e6;

std::vector<std::function<void()>> queue;
Memory memory;
double host_us = 0;
double device_busy_until_us = 0;

double occupy_device(double duration_us) {
  return device_busy_until_us = std::max(device_busy_until_us, host_us) + duration_us;
}

double& time_of(aclrtEvent event) { return *static_cast<double*>(event); }

std::vector<std::string> list_in(const char* variable, char separator) {
  const char* value = std::getenv(variable);
  std::istringstream text(value != nullptr ? value : "");
  std::vector<std::string> items;
  for (std::string item; std::getline(text, item, separator);) items.push_back(item);
  return items;
}

// A package's device code is a file that names a planted behaviour. The first one is in force,
// whichever package's library makes the call.
void* load_kernels() {
  for (const std::string& package : list_in("ASCEND_CUSTOM_OPP_PATH", ':')) {
    std::string behaviour;
    if (!std::getline(std::ifstream(package + "/op_impl/kernels"), behaviour)) continue;
    setenv("PLANTED", behaviour.c_str(), 1);
    break;
  }
  return dlopen(PLANTED_LIBRARY, RTLD_NOW | RTLD_LOCAL);
}

// The process numbers them from 0.
std::vector<std::string> visible_cards() {
  if (std::getenv("FAKE_CANN_NO_CARD") != nullptr) return {};
  const std::vector<std::string> listed = list_in("ASCEND_RT_VISIBLE_DEVICES", ',');
  return listed.empty() ? std::vector<std::string>{"0", "1"} : listed;
}

}  // namespace

void* find_real(const char* name) {
  static void* const library = load_kernels();
  return dlsym(library, name);
}

void* lend_to_kernels(const void* address) {
  memory.expose(translate(address));
  return translate(address);
}

void finish_queued_work() {
  for (const auto& work : std::exchange(queue, {})) work();
}

void log_event(const std::string& line) {
  static const char* const log = std::getenv("FAKE_CANN_LOG");
  if (log != nullptr) std::ofstream(log, std::ios::app) << line << '\n';
}

void enqueue_kernel(std::function<void()> work) {
  // With free launches, the simulated clock never runs ahead of the real one.
  if (std::getenv("FAKE_CANN_FREE_LAUNCHES") == nullptr) host_us += kLaunchUs;
  // On a stream of its own, the kernel waits for nothing that the caller has queued.
  if (std::getenv("FAKE_CANN_WRONG_STREAM") != nullptr) return work();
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
  *count = visible_cards().size();
  return ACL_SUCCESS;
}

aclError aclrtSetDevice(int32_t deviceId) {
  const std::vector<std::string> cards = visible_cards();
  if (cards.empty()) return ACL_ERROR_RT_NO_DEVICE;
  if (const char* log = std::getenv("FAKE_CANN_CARD_LOG")) {
    std::ofstream(log, std::ios::app) << cards.at(deviceId) << '\n';
  }
  return REAL(aclrtSetDevice)(0);
}

// Before CANN 9.1 the size cannot be asked for.
extern "C" aclError aclrtGetDeviceInfo(uint32_t /*device*/, int32_t attribute, int64_t* value) {
  const char* bytes = std::getenv("FAKE_CANN_L2_BYTES");
  if (bytes == nullptr || attribute != 302) return ACL_ERROR_RT_FEATURE_NOT_SUPPORT;
  *value = std::stoll(bytes);
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeStream(aclrtStream /*stream*/) {
  finish_queued_work();
  host_us = std::max(host_us, device_busy_until_us);
  return ACL_SUCCESS;
}

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  if (size == 0) return ACL_ERROR_INVALID_PARAM;
  const aclError status = REAL(aclrtMalloc)(devPtr, size, policy);
  if (status != ACL_SUCCESS) return status;
  memory.add(*devPtr, size);
  *devPtr = translate(*devPtr);
  return ACL_SUCCESS;
}

aclError aclrtFree(void* devPtr) {
  memory.remove(translate(devPtr));
  return REAL(aclrtFree)(translate(devPtr));
}

// The card tells its memory only if FAKE_CANN_MEMORY gives a size.
aclError aclrtGetMemInfo(aclrtMemAttr /*attr*/, size_t* free, size_t* total) {
  const char* bytes = std::getenv("FAKE_CANN_MEMORY");
  if (bytes == nullptr) return ACL_ERROR_RT_FEATURE_NOT_SUPPORT;
  *free = *total = std::stoull(bytes);
  return ACL_SUCCESS;
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return REAL(aclrtMallocHost)(hostPtr, size);
}
aclError aclrtFreeHost(void* hostPtr) { return REAL(aclrtFreeHost)(hostPtr); }

aclError aclrtMemcpy(void* dst, size_t /*destMax*/, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
  const bool uploads = kind == ACL_MEMCPY_HOST_TO_DEVICE;
  memory.settle(translate(uploads ? dst : src));
  std::memcpy(uploads ? translate(dst) : dst, uploads ? src : translate(src), count);
  return ACL_SUCCESS;
}

aclError aclrtMemcpyAsync(void* dst, size_t /*destMax*/, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream /*stream*/) {
  log_event("copy of " + std::to_string(count));
  occupy_device(static_cast<double>(count) / kCopyBytesPerUs);
  queue.emplace_back([=] {
    if (kind != ACL_MEMCPY_DEVICE_TO_DEVICE) return void(aclrtMemcpy(dst, count, src, count, kind));
    memory.copy({translate(dst), translate(src), count});
  });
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
