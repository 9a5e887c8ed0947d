// These calls start the library, and manage devices and contexts.
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "acl/acl.h"
#include "aclnn/aclnn_base.h"
#include "api/registry.h"
#include "api/runtime.h"

namespace aclnn {
namespace {

// Only a context's address matters: the registry holds its device.
struct Context {};

std::atomic<bool> initialized = false;
Registry<int32_t> contexts("context", ACL_ERROR_RT_CONTEXT_NULL);
thread_local aclrtContext current_context = nullptr;

std::mutex mutex;  // It guards the two below, whose entries live as long as the library.
std::map<int32_t, Context> default_contexts;
std::set<std::string> device_names;

aclrtContext default_context(int32_t device_id) {
  const std::scoped_lock lock(mutex);
  Context* context = &default_contexts[device_id];
  contexts.add(context, device_id);
  return context;
}

void require_device_id(int32_t id) {
  const int32_t count = device::count();
  if (id < 0 || id >= count) {
    fail(ACL_ERROR_RT_INVALID_DEVICEID, "deviceId is ", id, ", but the device count is ", count);
  }
}

void make_current(aclrtContext context) {
  device::select(contexts.get(context, "context"));
  current_context = context;
}

}  // namespace

void require_current_device() {
  if (contexts.contains(current_context)) return;
  fail(ACL_ERROR_RT_CONTEXT_NULL, "this thread has no current device; call aclrtSetDevice");
}

}  // namespace aclnn

using namespace aclnn;

aclError aclInit(const char* /*configPath*/) {
  return runtime_call(__func__, [] {
    const std::scoped_lock lock(mutex);
    if (initialized) fail(ACL_ERROR_REPEAT_INITIALIZE, "already initialized");
    device::initialize();
    initialized = true;
  });
}

aclError aclFinalize() {
  return runtime_call(__func__, [] {
    if (!initialized.exchange(false)) fail(ACL_ERROR_REPEAT_FINALIZE, "not initialized");
  });
}

aclnnStatus aclnnInit(const char* /*configPath*/) { return ACLNN_SUCCESS; }

aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }

aclError aclrtGetVersion(int32_t* major, int32_t* minor, int32_t* patch) {
  return runtime_call(__func__, [&] {
    require_runtime_pointer(major, "major");
    require_runtime_pointer(minor, "minor");
    require_runtime_pointer(patch, "patch");
    *major = 1;
    *minor = 17;
    *patch = 0;
  });
}

const char* aclrtGetSocName() {
  const char* name = nullptr;
  runtime_call(__func__, [&] {
    const std::scoped_lock lock(mutex);
    name = device_names.insert(device::name()).first->c_str();
  });
  return name;
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  return runtime_call(__func__, [&] {
    require_runtime_pointer(count, "count");
    *count = device::count();
  });
}

aclError aclrtSetDevice(int32_t deviceId) {
  return runtime_call(__func__, [&] {
    require_device_id(deviceId);
    make_current(default_context(deviceId));
  });
}

aclError aclrtResetDevice(int32_t deviceId) {
  return runtime_call(__func__, [&] {
    require_device_id(deviceId);
    if (!contexts.contains(current_context)) return;
    if (contexts.get(current_context, "context") != deviceId) return;
    device::synchronize();
    current_context = nullptr;
  });
}

aclError aclrtGetDevice(int32_t* deviceId) {
  return runtime_call(__func__, [&] {
    require_runtime_pointer(deviceId, "deviceId");
    require_current_device();
    *deviceId = contexts.get(current_context, "context");
  });
}

aclError aclrtSynchronizeDevice() {
  return runtime_call(__func__, [] { device::synchronize(); });
}

aclError aclrtGetDeviceSatMode(aclrtFloatOverflowMode* mode) {
  return runtime_call(__func__, [&] {
    require_runtime_pointer(mode, "mode");
    *mode = ACL_RT_OVERFLOW_MODE_INFNAN;
  });
}

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) {
  return runtime_call(__func__, [&] {
    if (mode == ACL_RT_OVERFLOW_MODE_INFNAN) return;
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "mode must be ACL_RT_OVERFLOW_MODE_INFNAN");
  });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return runtime_call(__func__, [&] {
    require_runtime_pointer(context, "context");
    require_device_id(deviceId);
    device::select(deviceId);
    auto created = std::make_unique<Context>();
    contexts.add(created.get(), deviceId);
    *context = current_context = created.release();
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return runtime_call(__func__, [&] {
    require_runtime_pointer(context, "context");
    if (context == default_context(contexts.get(context, "context"))) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "context is a device's default, which cannot be destroyed");
    }
    contexts.remove(context, "context");
    if (current_context == context) current_context = nullptr;
    delete static_cast<Context*>(context);
  });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return runtime_call(__func__, [&] {
    require_runtime_pointer(context, "context");
    make_current(context);
  });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return runtime_call(__func__, [&] {
    require_runtime_pointer(context, "context");
    require_current_device();
    *context = current_context;
  });
}
