#pragma once

#include <functional>
#include <optional>

#include "backend/case_tensors.h"

namespace opgauge {

// The probe sees whether a launch does its work in the order of the caller's stream. Waiting for
// the stream and then reading the output cannot show that, since work on any other stream has
// usually ended too.
class StreamProbe {
 public:
  explicit StreamProbe(const Device& device);

  // This queues `launch` between two sets of copies, and waits. The first set delivers samples of
  // each tensor, so work that jumps the queue reads junk or is overwritten. The second takes the
  // output's samples aside, and the result is false if they change after it.
  bool launch_in_order(const CaseTensors& tensors, const std::function<void()>& launch);

 private:
  bool runs_behind_the_host();
  void enqueue_delay() const;

  const Device& device_;
  DeviceBuffer junk_;
  std::optional<DeviceBuffer> aside_;
  // Copying one half of this to the other keeps an accelerator's stream busy.
  std::optional<DeviceBuffer> delay_;
};

}  // namespace opgauge
