// A stand-in for a CANN install, over the planted library. It is as awkward as the interface
// allows: device addresses cannot be read, queued work is done only when the stream is waited
// for, and each launch costs the host 200 us of a simulated clock on which kernels take 7 us.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace fake_cann {

// This finds the planted library's symbol.
void* find_real(const char* name);

// This turns a device address into the host's, and back.
inline void* translate(const void* address) {
  constexpr uintptr_t kUnmappedBit = uintptr_t{1} << 62;
  if (address == nullptr) return nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): an unusable pointer is the point.
  return reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(address) ^ kUnmappedBit);
}

// The host's address of memory that a kernel may use from now on.
void* lend_to_kernels(const void* address);

// This adds a line to the file that FAKE_CANN_LOG names, if any.
void log_event(const std::string& line);

void enqueue_kernel(std::function<void()> work);

// This does the queued work now, as a fast device might have. The simulated clock does not move.
void finish_queued_work();

}  // namespace fake_cann

#define REAL(name) reinterpret_cast<decltype(&(name))>(fake_cann::find_real(#name))
