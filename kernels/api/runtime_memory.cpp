// These calls allocate, copy and fill memory.
#include "api/registry.h"
#include "api/runtime.h"

namespace aclnn {
namespace {

using device::Memory;

Registry<> device_allocations("allocation of aclrtMalloc", ACL_ERROR_RT_PARAM_INVALID);
Registry<> host_allocations("allocation of aclrtMallocHost", ACL_ERROR_RT_PARAM_INVALID);

Registry<>& allocations(Memory memory) {
  return memory == Memory::kDevice ? device_allocations : host_allocations;
}

void allocate(void** result, const char* name, size_t size, Memory memory) {
  require_runtime_pointer(result, name);
  if (size == 0) fail(ACL_ERROR_INVALID_PARAM, "size is 0");
  void* pointer = device::allocate(size, memory);
  if (pointer == nullptr) fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "no memory for size ", size);
  allocations(memory).add(pointer);
  *result = pointer;
}

void release(void* pointer, const char* name, Memory memory) {
  require_runtime_pointer(pointer, name);
  allocations(memory).remove(pointer, name);
  device::release(pointer, memory);
}

void require_room(size_t count, size_t room, const char* room_name) {
  if (count <= room) return;
  fail(ACL_ERROR_RT_PARAM_INVALID, "count is ", count, ", but ", room_name, " is ", room);
}

void require_valid_copy(void* dst, size_t room, const void* src, size_t count,
                        aclrtMemcpyKind kind) {
  require_runtime_pointer(dst, "dst");
  require_runtime_pointer(src, "src");
  require_room(count, room, "destMax");
  if (static_cast<unsigned>(kind) > ACL_MEMCPY_INTER_DEVICE_TO_DEVICE) {
    fail(ACL_ERROR_INVALID_PARAM, "kind ", static_cast<int>(kind), " is unknown");
  }
}

void require_valid_fill(void* pointer, size_t room, size_t count) {
  require_runtime_pointer(pointer, "devPtr");
  require_room(count, room, "maxCount");
}

}  // namespace
}  // namespace aclnn

using namespace aclnn;

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return runtime_call(__func__, [&] { allocate(devPtr, "devPtr", size, Memory::kDevice); });
}

aclError aclrtFree(void* devPtr) {
  return runtime_call(__func__, [&] { release(devPtr, "devPtr", Memory::kDevice); });
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return runtime_call(__func__, [&] { allocate(hostPtr, "hostPtr", size, Memory::kHost); });
}

aclError aclrtFreeHost(void* hostPtr) {
  return runtime_call(__func__, [&] { release(hostPtr, "hostPtr", Memory::kHost); });
}

aclError aclrtGetMemInfo(aclrtMemAttr /*attr*/, size_t* free, size_t* total) {
  return runtime_call(__func__, [&] {
    require_runtime_pointer(free, "free");
    require_runtime_pointer(total, "total");
    require_current_device();
    const device::MemoryInfo info = device::memory_info();
    *free = info.free;
    *total = info.total;
  });
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
  return runtime_call(__func__, [&] {
    if (count == 0) return;
    require_valid_copy(dst, destMax, src, count, kind);
    device::copy(dst, src, count, kind);
  });
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  return runtime_call(__func__, [&] {
    if (count == 0) return;
    require_valid_copy(dst, destMax, src, count, kind);
    device::copy_async(dst, src, count, kind, require_stream(stream));
  });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return runtime_call(__func__, [&] {
    if (count == 0) return;
    require_valid_fill(devPtr, maxCount, count);
    device::fill(devPtr, static_cast<uint8_t>(value), count);
  });
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream) {
  return runtime_call(__func__, [&] {
    if (count == 0) return;
    require_valid_fill(devPtr, maxCount, count);
    device::fill_async(devPtr, static_cast<uint8_t>(value), count, require_stream(stream));
  });
}
