#include "backend/device.h"

#include <fmt/format.h>

#include <utility>

#include "base/errors.h"
#include "base/numbers.h"
#include "base/text.h"

namespace opgauge {

OutOfMemory::OutOfMemory(double needed_bytes, std::optional<size_t> free_bytes)
    : std::runtime_error(
          "needs " + format_bytes(needed_bytes) + " of device memory; " +
          (free_bytes ? format_bytes(double(*free_bytes)) + " is free" : "the device refused")) {}

Device::Device(const Api& api, int index) : api_(api), index_(index) {
  const auto require = [&](std::string_view call, int status) {
    if (status != ACL_SUCCESS) throw UnusableError(describe_failure(call, status));
  };
  const aclError status = api.aclInit(nullptr);
  if (status != ACL_ERROR_REPEAT_INITIALIZE) require("aclInit", status);
  if (const auto count = device_count();
      count && *count > 0 && std::cmp_greater_equal(index, *count)) {
    throw UnusableError(
        fmt::format("there is no device {}; --device takes 0 to {} here", index, *count - 1));
  }
  require("aclrtSetDevice", api.aclrtSetDevice(index));
  require("aclrtCreateStream", api.aclrtCreateStream(&stream_));
}

Device::~Device() {
  if (api_.aclrtDestroyStream != nullptr) api_.aclrtDestroyStream(stream_);
  if (api_.aclrtResetDevice != nullptr) api_.aclrtResetDevice(index_);
  if (api_.aclFinalize != nullptr) api_.aclFinalize();
}

std::string Device::soc_name() const {
  const char* name = api_.aclrtGetSocName != nullptr ? api_.aclrtGetSocName() : nullptr;
  return name != nullptr ? printable(name) : "unknown";
}

std::optional<uint32_t> Device::device_count() const {
  uint32_t count = 0;
  if (api_.aclrtGetDeviceCount == nullptr || api_.aclrtGetDeviceCount(&count) != ACL_SUCCESS) {
    return std::nullopt;
  }
  return count;
}

std::optional<bool> Device::saturates() const {
  aclrtFloatOverflowMode mode = ACL_RT_OVERFLOW_MODE_UNDEF;
  if (api_.aclrtGetDeviceSatMode == nullptr || api_.aclrtGetDeviceSatMode(&mode) != ACL_SUCCESS ||
      mode == ACL_RT_OVERFLOW_MODE_UNDEF) {
    return std::nullopt;
  }
  return mode == ACL_RT_OVERFLOW_MODE_SATURATION;
}

std::optional<Device::Memory> Device::memory() const {
  Memory memory{};
  if (api_.aclrtGetMemInfo == nullptr ||
      api_.aclrtGetMemInfo(ACL_HBM_MEM, &memory.free, &memory.total) != ACL_SUCCESS) {
    return std::nullopt;
  }
  return memory;
}

void Device::require_free(double bytes) const {
  // Asking is slow enough to matter to small cases, which cannot exhaust a machine.
  constexpr double kWorthAsking = 4 << 20;
  // On a host, the tool's own buffers and the page tables come out of the same memory.
  constexpr double kUsableShare = 0.97;
  if (bytes < kWorthAsking) return;
  const std::optional<Memory> now = memory();
  if (now && bytes > kUsableShare * double(now->free)) throw OutOfMemory(bytes, now->free);
}

void Device::synchronize() const {
  check("aclrtSynchronizeStream", api_.aclrtSynchronizeStream(stream_));
}

void Device::upload(std::byte* to, std::span<const std::byte> from) const {
  synchronize();
  check("aclrtMemcpy",
        api_.aclrtMemcpy(to, from.size(), from.data(), from.size(), ACL_MEMCPY_HOST_TO_DEVICE));
}

void Device::download(std::span<std::byte> to, const std::byte* from) const {
  synchronize();
  check("aclrtMemcpy",
        api_.aclrtMemcpy(to.data(), to.size(), from, to.size(), ACL_MEMCPY_DEVICE_TO_HOST));
}

bool Device::try_fill(std::byte* to, size_t bytes, std::byte value) const {
  if (api_.aclrtMemset == nullptr) return false;
  synchronize();
  check("aclrtMemset", api_.aclrtMemset(to, bytes, static_cast<int32_t>(value), bytes));
  return true;
}

void Device::enqueue_copy(std::byte* to, const std::byte* from, size_t bytes) const {
  check("aclrtMemcpyAsync",
        api_.aclrtMemcpyAsync(to, bytes, from, bytes, ACL_MEMCPY_DEVICE_TO_DEVICE, stream_));
}

std::string Device::take_message() const {
  constexpr size_t kLongestMessage = 500;
  const char* text = api_.aclGetRecentErrMsg != nullptr ? api_.aclGetRecentErrMsg() : nullptr;
  return printable(trim(text != nullptr ? text : "").substr(0, kLongestMessage));
}

std::string Device::describe_failure(std::string_view call, int status) const {
  std::string message = take_message();
  if (message.starts_with(std::string(call) + ": ")) message.erase(0, call.size() + 2);
  return fmt::format("{} returned {}{}{}", call, status, message.empty() ? "" : ": ", message);
}

void Device::check(std::string_view call, int status) const {
  if (status != ACL_SUCCESS) throw DeviceError(describe_failure(call, status));
}

DeviceBuffer::DeviceBuffer(const Device& device, size_t bytes)
    : memory_(nullptr, Free{&device}), size_(bytes) {
  device.require_free(double(bytes));
  void* memory = nullptr;
  // CANN refuses a size of 0.
  const aclError status =
      device.api().aclrtMalloc(&memory, std::max<size_t>(bytes, 1), ACL_MEM_MALLOC_HUGE_FIRST);
  if (status == ACL_ERROR_RT_MEMORY_ALLOCATION || status == ACL_ERROR_BAD_ALLOC) {
    // With room to spare, a refusal is the device's fault, and no reason to skip a case.
    constexpr size_t kSurelyThere = 64 << 20;
    const auto now = device.memory();
    if (now ? now->free < 2 * bytes + kSurelyThere : bytes > kSurelyThere) {
      throw OutOfMemory(double(bytes), now ? std::optional(now->free) : std::nullopt);
    }
  }
  device.check("aclrtMalloc", status);
  memory_.reset(memory);
}

void DeviceBuffer::Free::operator()(void* memory) const {
  device->api().aclrtSynchronizeStream(device->stream());
  device->api().aclrtFree(memory);
}

Event::Event(const Device& device)
    : device_(device), event_(nullptr, device.api().aclrtDestroyEvent) {
  aclrtEvent event = nullptr;
  device.check("aclrtCreateEvent", device.api().aclrtCreateEvent(&event));
  event_.reset(event);
}

void Event::record() const {
  device_.check("aclrtRecordEvent", device_.api().aclrtRecordEvent(event_.get(), device_.stream()));
}

bool Event::is_pending() const {
  const auto query = device_.api().aclrtQueryEventStatus;
  aclrtEventRecordedStatus status = ACL_EVENT_RECORDED_STATUS_COMPLETE;
  if (query != nullptr) device_.check("aclrtQueryEventStatus", query(event_.get(), &status));
  return status == ACL_EVENT_RECORDED_STATUS_NOT_READY;
}

double Event::microseconds_since(const Event& start) const {
  float milliseconds = 0;
  device_.check("aclrtEventElapsedTime", device_.api().aclrtEventElapsedTime(
                                             &milliseconds, start.event_.get(), event_.get()));
  return milliseconds * 1e3;
}

}  // namespace opgauge
