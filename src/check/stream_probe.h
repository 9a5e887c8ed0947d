#pragma once

#include <functional>
#include <optional>

#include "backend/device.h"

namespace opgauge {

// Sees whether a launch does its work in the order of the caller's stream. Waiting for the stream
// and then reading the output cannot show that, since work on any other stream has usually ended
// too.
class StreamProbe {
 public:
  explicit StreamProbe(const Device& device);

  // Queues `launch` between two copies, and waits. The first copy puts the two ends of the output
  // back as they were, so work that jumps the queue is lost. The second takes them aside, and the
  // result is false if they change after it.
  bool launch_in_order(std::span<std::byte> output, const std::function<void()>& launch) const;

 private:
  bool runs_behind_the_host();
  void enqueue_delay() const;

  const Device& device_;
  DeviceBuffer aside_;
  std::optional<DeviceBuffer> delay_;  // copying its halves keeps an accelerator's stream busy
};

}  // namespace opgauge
