#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "aclnn/opdev/op_errno.h"
#include "backend/loader.h"

namespace opgauge {

inline bool is_inner_error(int status) { return status / 1000 == ACLNN_ERR_INNER / 1000; }

inline bool is_broken_install(int status) {
  return status == ACLNN_ERR_INNER_OPP_PATH_NOT_FOUND ||
         status == ACLNN_ERR_INNER_OPP_KERNEL_PKG_NOT_FOUND;
}

// The library does not have the entry point, or one of the two phases returned an error.
struct Refusal : std::runtime_error {
  explicit Refusal(const std::string& what, bool unsupported = false, int returned = 0)
      : std::runtime_error(what), means_unsupported(unsupported), status(returned) {}

  // A library cannot call a case unsupported once it has accepted that case.
  Refusal as_malfunction() const { return Refusal(what(), false, status); }

  // Any other refusal is a malfunction, which no contract excuses.
  bool means_unsupported;
  // The status is 0 if no call returned one.
  int status;
};

// A runtime call failed. The device may be in any state.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class OutOfMemory : public std::runtime_error {
 public:
  OutOfMemory(double needed_bytes, std::optional<size_t> free_bytes);
  using std::runtime_error::runtime_error;
};

// A Device is initialised, and has the stream that all work goes to. Its addresses are opaque.
class Device {
 public:
  // With kNone, the runtime is initialised and can count its devices, but none is opened.
  static constexpr int kNone = -1;

  Device(const Api& api, int index);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  const Api& api() const { return api_; }
  int index() const { return index_; }
  aclrtStream stream() const { return stream_; }

  // This waits, and then sends all work to the other of two streams.
  void switch_stream() const;

  std::string soc_name() const;
  std::optional<uint32_t> device_count() const;
  std::optional<bool> saturates() const;

  // The values are those of CANN's aclrtDevAttr.
  enum class Attribute { kCores = 101, kVectorCores = 201, kL2CacheBytes = 302 };
  std::optional<int64_t> attribute(Attribute which) const;

  struct Memory {
    size_t free;
    size_t total;
  };
  std::optional<Memory> memory() const;

  // A host overcommits, so a granted allocation does not show that this much memory is free.
  void require_free(double bytes) const;

  // DeviceBuffer calls these. release() waits first, since queued work may still use the memory.
  void* allocate(size_t bytes) const;
  void release(void* memory, size_t bytes) const noexcept;

  // While this is on, a few large buffers wait after their release for a request of the same size.
  // On a host, clearing new pages would take over a tenth of a check.
  void keep_spare_buffers(bool on) const;
  size_t spare_bytes() const;

  void synchronize() const;

  // These two wait for the stream first, which aclrtMemcpy does not.
  void upload(std::byte* to, std::span<const std::byte> from) const;
  void download(std::span<std::byte> to, const std::byte* from) const;

  // This waits too. It returns false, and does nothing, if the library has no aclrtMemset.
  bool try_fill(std::byte* to, size_t bytes, std::byte value) const;

  void enqueue_copy(std::byte* to, const std::byte* from, size_t bytes) const;
  // This doubles the first `filled` bytes until they cover the memory.
  void enqueue_repeat(std::span<std::byte> memory, size_t filled) const;

  // This returns the library's account of its latest errors, and clears that account.
  std::string take_message() const;

  // The text reads "aclrtMalloc returned 207001", followed by any message from the library.
  std::string describe_failure(std::string_view call, int status) const;

  // This throws DeviceError unless the status is success.
  void check(std::string_view call, int status) const;

 private:
  struct Spare {
    void* memory;
    size_t bytes;
  };

  void free_spares() const;

  const Api& api_;
  int index_;
  mutable aclrtStream stream_ = nullptr;
  mutable aclrtStream idle_stream_ = nullptr;
  mutable bool keeps_spares_ = false;
  mutable std::vector<Spare> spares_;
};

class DeviceBuffer {
 public:
  DeviceBuffer(const Device& device, size_t bytes)
      : memory_(device.allocate(bytes), Release{&device, bytes}) {}

  std::byte* data() const { return static_cast<std::byte*>(memory_.get()); }
  size_t size() const { return memory_.get_deleter().bytes; }

 private:
  struct Release {
    const Device* device;
    size_t bytes;
    void operator()(void* memory) const { device->release(memory, bytes); }
  };
  std::unique_ptr<void, Release> memory_;
};

class Event {
 public:
  explicit Event(const Device& device);

  void record() const;

  // An event is pending if the stream is known not to have reached it.
  bool is_pending() const;

  // The stream must have been synchronised since both were recorded.
  double microseconds_since(const Event& start) const;

 private:
  const Device& device_;
  std::unique_ptr<void, decltype(Api::aclrtDestroyEvent)> event_;
};

}  // namespace opgauge
