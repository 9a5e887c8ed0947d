// These calls allocate, copy and fill memory.
#include <ATen/ops/empty.h>
#include <torch/version.h>
#if TORCH_VERSION_MINOR >= 9
#include <c10/core/CachingDeviceAllocator.h>
#endif

#include <cstdlib>
#include <cstring>
#include <limits>
#include <map>
#include <mutex>

#include "common/host.h"
#include "torch/cuda_driver.h"
#include "torch/view.h"

namespace aclnn::device {
namespace {

using namespace pytorch;

// These tensors own what the caller has allocated, and are found by address.
class Allocations {
 public:
  void* add(at::Tensor owner) {
    const std::scoped_lock lock(mutex_);
    void* const data = owner.data_ptr();
    owners_.emplace(data, std::move(owner));
    return data;
  }

  void remove(void* data) {
    const std::scoped_lock lock(mutex_);
    owners_.erase(data);
  }

  bool is_on_card(const void* pointer) const {
    const std::scoped_lock lock(mutex_);
    const auto next = owners_.upper_bound(pointer);
    if (next == owners_.begin()) return false;
    const auto& [data, owner] = *std::prev(next);
    return owner.is_cuda() && pointer < static_cast<const std::byte*>(data) + owner.numel();
  }

 private:
  mutable std::mutex mutex_;
  std::map<const void*, at::Tensor> owners_;
};

Allocations allocations;

at::Tensor allocate_on_cpu(int64_t bytes) {
  void* data = host::allocate(bytes);
  if (data == nullptr) return {};
  return at::from_blob(data, {bytes}, [](void* owned) { std::free(owned); }, at::kByte);
}

at::Tensor allocate_with_cuda(int64_t bytes, Memory memory) {
  const at::TensorOptions options(at::kByte);
  try {
    return at::empty({bytes}, memory == Memory::kDevice ? options.device(current_device())
                                                        : options.pinned_memory(true));
  } catch (const c10::OutOfMemoryError&) {
    return {};
  }
}

// PyTorch keeps freed blocks for reuse, and the driver counts those as taken.
void return_cached_blocks() {
#if TORCH_VERSION_MINOR >= 9
  c10::DeviceAllocator* allocator = c10::getDeviceAllocator(device_type());
  if (allocator->initialized()) allocator->emptyCache();
#endif
}

struct Direction {
  bool from_device;
  bool to_device;
};

Direction direction_of(aclrtMemcpyKind kind, const void* from, const void* to) {
  switch (kind) {
    case ACL_MEMCPY_HOST_TO_HOST:
      return {false, false};
    case ACL_MEMCPY_HOST_TO_DEVICE:
    case ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE:
      return {false, true};
    case ACL_MEMCPY_DEVICE_TO_HOST:
      return {true, false};
    case ACL_MEMCPY_DEFAULT:
      return {allocations.is_on_card(from), allocations.is_on_card(to)};
    default:
      return {true, true};
  }
}

// ATen would wake its threads for a copy that takes less time than their waking does.
constexpr size_t kMostBytesOnOneThread = 128 << 10;

thread_local View source_view;
thread_local View target_view;

at::Tensor& as_bytes(View& view, const void* data, size_t bytes, c10::Device device) {
  return view.over(const_cast<void*>(data), {static_cast<int64_t>(bytes)}, {1}, at::kByte, device);
}

}  // namespace

void* allocate(size_t bytes, Memory memory) {
  // ATen counts in int64_t, and its allocators round sizes up.
  if (bytes > std::numeric_limits<int64_t>::max() / 2) return nullptr;
  const auto size = static_cast<int64_t>(bytes);
  return call_torch([&] {
    at::Tensor owner = on_cpu() ? allocate_on_cpu(size) : allocate_with_cuda(size, memory);
    return owner.defined() ? allocations.add(std::move(owner)) : nullptr;
  });
}

void release(void* pointer, Memory /*memory*/) noexcept {
  // PyTorch may hand the block out again at once, so queued work must be done with it.
  runtime_call("aclrtFree", [] { synchronize(); });
  allocations.remove(pointer);
}

MemoryInfo memory_info() {
  if (on_cpu()) return host::memory();
  synchronize();  // This also makes the card's context current.
  call_torch(return_cached_blocks);
  return card_memory();
}

void copy_async(void* to, const void* from, size_t bytes, aclrtMemcpyKind kind, Stream* stream) {
  const Direction direction = direction_of(kind, from, to);
  on_stream(stream, [&](c10::Device device) {
    if (on_cpu() && bytes <= kMostBytesOnOneThread) return void(std::memmove(to, from, bytes));
    const at::Tensor& source =
        as_bytes(source_view, from, bytes, direction.from_device ? device : c10::kCPU);
    const at::Tensor& target =
        as_bytes(target_view, to, bytes, direction.to_device ? device : c10::kCPU);
    // ATen would do this one at once, ahead of the stream's work.
    if (source.is_cpu() && target.is_cpu() && !on_cpu()) synchronize(stream);
    target.copy_(source, /*non_blocking=*/true);
  });
}

void copy(void* to, const void* from, size_t bytes, aclrtMemcpyKind kind) {
  copy_async(to, from, bytes, kind, nullptr);
  synchronize(static_cast<Stream*>(nullptr));
}

void fill_async(void* to, uint8_t value, size_t bytes, Stream* stream) {
  on_stream(stream,
            [&](c10::Device device) { as_bytes(target_view, to, bytes, device).fill_(value); });
}

void fill(void* to, uint8_t value, size_t bytes) {
  fill_async(to, value, bytes, nullptr);
  synchronize(static_cast<Stream*>(nullptr));
}

}  // namespace aclnn::device
