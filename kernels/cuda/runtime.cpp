// The CUDA runtime provides the devices, memory, streams and events.
#include "cuda/runtime.h"

#include "api/error.h"

namespace aclnn::cuda {
namespace {

int acl_code(cudaError_t status) {
  switch (status) {
    case cudaErrorInvalidValue:
    case cudaErrorInvalidResourceHandle:
      return ACL_ERROR_RT_PARAM_INVALID;
    case cudaErrorInvalidDevice:
      return ACL_ERROR_RT_INVALID_DEVICEID;
    case cudaErrorMemoryAllocation:
      return ACL_ERROR_RT_MEMORY_ALLOCATION;
    case cudaErrorNoDevice:
    case cudaErrorDevicesUnavailable:
      return ACL_ERROR_RT_NO_DEVICE;
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
    case cudaErrorSystemDriverMismatch:
      return ACL_ERROR_DRV_FAILURE;
    case cudaErrorNotSupported:
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return ACL_ERROR_RT_FEATURE_NOT_SUPPORT;
    case cudaErrorLaunchTimeout:
      return ACL_ERROR_RT_AICORE_TIMEOUT;
    case cudaErrorIllegalAddress:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorLaunchFailure:
      return ACL_ERROR_RT_AICORE_EXCEPTION;
    default:
      return ACL_ERROR_RT_INTERNAL_ERROR;
  }
}

std::string advice(cudaError_t status) {
  switch (status) {
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
      return "; the loader's path has no libcuda.so.1 for CUDA " + to_text(CUDART_VERSION / 1000) +
             ": install the NVIDIA driver, or add its folder to LD_LIBRARY_PATH";
    case cudaErrorNoDevice:
      return "; check nvidia-smi and CUDA_VISIBLE_DEVICES";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return "; rebuild with -DCMAKE_CUDA_ARCHITECTURES=native";
    default:
      return "";
  }
}

bool is_ready(cudaError_t status, const char* call) {
  if (status == cudaErrorNotReady) return false;
  check(status, call);
  return true;
}

}  // namespace

void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  fail(acl_code(status), call, ": ", cudaGetErrorString(status), advice(status));
}

}  // namespace aclnn::cuda

#define CHECKED(function, ...) cuda::check(function(__VA_ARGS__), #function)

namespace aclnn::device {

using cuda::handle_of;

void initialize() {
  if (count() == 0) cuda::check(cudaErrorNoDevice, "cudaGetDeviceCount");
}

int32_t count() {
  int devices = 0;
  CHECKED(cudaGetDeviceCount, &devices);
  return devices;
}

void select(int32_t id) { CHECKED(cudaSetDevice, id); }

std::string name() {
  int id = 0;
  CHECKED(cudaGetDevice, &id);
  cudaDeviceProp properties{};
  CHECKED(cudaGetDeviceProperties, &properties, id);
  return std::string("opgauge-cuda: ") + properties.name;
}

void synchronize() { CHECKED(cudaDeviceSynchronize); }

void* allocate(size_t bytes, Memory memory) {
  void* pointer = nullptr;
  const bool on_device = memory == Memory::kDevice;
  const cudaError_t status = on_device ? cudaMalloc(&pointer, bytes)
                                       : cudaHostAlloc(&pointer, bytes, cudaHostAllocPortable);
  if (status == cudaErrorMemoryAllocation) return nullptr;
  cuda::check(status, on_device ? "cudaMalloc" : "cudaHostAlloc");
  return pointer;
}

// The pointer is known to be ours, so this fails only after a fault, which every later call
// reports.
void release(void* pointer, Memory memory) noexcept {
  static_cast<void>(memory == Memory::kDevice ? cudaFree(pointer) : cudaFreeHost(pointer));
}

MemoryInfo memory_info() {
  MemoryInfo info{};
  CHECKED(cudaMemGetInfo, &info.free, &info.total);
  return info;
}

// cudaMemcpy and cudaMemset may return before the device has the bytes, and our streams do not wait
// for the default one. So the synchronous forms wait for it themselves.
void copy(void* to, const void* from, size_t bytes, aclrtMemcpyKind kind) {
  copy_async(to, from, bytes, kind, nullptr);
  CHECKED(cudaStreamSynchronize, nullptr);
}

void fill(void* to, uint8_t value, size_t bytes) {
  fill_async(to, value, bytes, nullptr);
  CHECKED(cudaStreamSynchronize, nullptr);
}

// As in CANN, the pointers decide the direction.
void copy_async(void* to, const void* from, size_t bytes, aclrtMemcpyKind /*kind*/,
                Stream* stream) {
  CHECKED(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, handle_of(stream));
}

void fill_async(void* to, uint8_t value, size_t bytes, Stream* stream) {
  CHECKED(cudaMemsetAsync, to, value, bytes, handle_of(stream));
}

Stream* create_stream() {
  cudaStream_t stream = nullptr;
  CHECKED(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking);
  return reinterpret_cast<Stream*>(stream);
}

void destroy(Stream* stream) { CHECKED(cudaStreamDestroy, handle_of(stream)); }

bool is_done(Stream* stream) {
  return cuda::is_ready(cudaStreamQuery(handle_of(stream)), "cudaStreamQuery");
}

void synchronize(Stream* stream) { CHECKED(cudaStreamSynchronize, handle_of(stream)); }

void wait(Stream* stream, Event* event) {
  CHECKED(cudaStreamWaitEvent, handle_of(stream), handle_of(event), 0);
}

Event* create_event() {
  cudaEvent_t event = nullptr;
  CHECKED(cudaEventCreate, &event);
  return reinterpret_cast<Event*>(event);
}

void destroy(Event* event) { CHECKED(cudaEventDestroy, handle_of(event)); }

void record(Event* event, Stream* stream) {
  CHECKED(cudaEventRecord, handle_of(event), handle_of(stream));
}

bool is_done(Event* event) {
  return cuda::is_ready(cudaEventQuery(handle_of(event)), "cudaEventQuery");
}

void synchronize(Event* event) { CHECKED(cudaEventSynchronize, handle_of(event)); }

float elapsed_ms(Event* start, Event* end) {
  float milliseconds = 0;
  CHECKED(cudaEventElapsedTime, &milliseconds, handle_of(start), handle_of(end));
  return milliseconds;
}

}  // namespace aclnn::device
