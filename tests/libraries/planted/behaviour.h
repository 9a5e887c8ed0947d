#pragma once

#include <map>
#include <string_view>

#include "libraries/call.h"

namespace planted {

// Phase 1 is about to give this answer.
struct Answer {
  const Call* call;  // The call is null if the CPU library refused.
  aclnnStatus status;
  uint64_t* workspace_size;
  aclOpExecutor** executor;
};

inline constexpr size_t kDeviceBytes = size_t{64} << 30;

// A Behaviour is one way of differing from the CPU library. PLANTED names the one in force.
struct Behaviour {
  std::string op;  // If this is empty, all operators are concerned.
  std::function<void(const Call&)> launch{};
  std::function<void(Answer&)> prepare{};
  // It sees each of the runtime calls in intercept.cpp by name, and may answer in the CPU library's
  // place.
  std::function<std::optional<int>(std::string_view call)> runtime{};
  // It takes each copy on a stream, and must run it.
  std::function<void(const std::function<void()>&)> enqueue_copy{};
  std::function<float(float)> elapsed_ms{};
  std::function<size_t()> free_bytes{};  // The device has kDeviceBytes in all.
  bool takes_any_precision = false;  // This concerns the floating scalars of Lerps and LogSpace.
};

using Behaviours = std::map<std::string, Behaviour>;

inline Behaviour rewriting(std::string op, const Call::Change& change) {
  return {std::move(op), [change](const Call& call) { call.rewrite(change); }};
}

// Once set, every wait for the stream returns it.
extern aclError device_status;
extern bool allocator_is_dead;

Behaviours value_faults();
Behaviours memory_faults();
Behaviours process_faults();
Behaviours state_faults();
Behaviours stream_faults();
Behaviours leak_faults();
Behaviours timing_faults();
Behaviours refusal_faults();
Behaviours coverage_faults();
Behaviours honest_variants();

// This gives the number in the variable PLANTED_AFTER.
int64_t planted_after();

// A comparison's two sides meet in this type.
aclDataType common_dtype(const Call& call);

// The textbook formula, with each step rounded to the tensor's type.
Number textbook(const Call& call, const Element& element);
void run_textbook(const Call& call);

}  // namespace planted
