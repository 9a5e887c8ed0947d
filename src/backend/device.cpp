#include "backend/device.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/errors.h"
#include "base/text.h"

namespace opgauge {

Device::Device(const Api& api, int index) : api_(api), index_(index) {
  const auto require = [&](std::string_view call, int status) {
    if (status != ACL_SUCCESS) throw UnusableError(describe_failure(call, status));
  };
  const aclError status = api.aclInit(nullptr);
  if (status != ACL_ERROR_REPEAT_INITIALIZE) require("aclInit", status);
  if (index == kNone) return;
  if (const auto count = device_count();
      count && *count > 0 && std::cmp_greater_equal(index, *count)) {
    throw UnusableError(
        fmt::format("there is no device {}; --device takes 0 to {} here", index, *count - 1));
  }
  require("aclrtSetDevice", api.aclrtSetDevice(index));
  require("aclrtCreateStream", api.aclrtCreateStream(&stream_));
  // A library may offer only one stream.
  if (api.aclrtCreateStream(&idle_stream_) != ACL_SUCCESS) {
    take_message();
    idle_stream_ = stream_;
  }
  // Without aclnnInit, CANN loads its operator packages inside the first case. Other libraries need
  // none.
  if (api.aclnnInit != nullptr && api.aclnnInit(nullptr) != ACL_SUCCESS) take_message();
}

Device::~Device() {
  if (index_ == kNone) return;
  free_spares();
  if (api_.aclnnFinalize != nullptr) api_.aclnnFinalize();
  if (api_.aclrtDestroyStream != nullptr) {
    if (idle_stream_ != stream_) api_.aclrtDestroyStream(idle_stream_);
    api_.aclrtDestroyStream(stream_);
  }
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

std::optional<int64_t> Device::attribute(Attribute which) const {
  int64_t value = 0;
  if (api_.aclrtGetDeviceInfo == nullptr ||
      api_.aclrtGetDeviceInfo(index_, static_cast<int32_t>(which), &value) != ACL_SUCCESS ||
      value <= 0) {
    return std::nullopt;
  }
  return value;
}

void Device::synchronize() const {
  check("aclrtSynchronizeStream", api_.aclrtSynchronizeStream(stream_));
}

void Device::switch_stream() const {
  synchronize();
  std::swap(stream_, idle_stream_);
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

void Device::enqueue_repeat(std::span<std::byte> memory, size_t filled) const {
  for (; filled < memory.size(); filled *= 2) {
    enqueue_copy(memory.data() + filled, memory.data(), std::min(filled, memory.size() - filled));
  }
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
