#pragma once

#include "hardware/host_buffer.h"
#include "hardware/pattern.h"
#include "model/card_tasks.h"

namespace opgauge {

// This times copies to, from and within the card by the host's clock, and compares what arrives.
class TransferCheck {
 public:
  explicit TransferCheck(const Device& device);

  // Each round has a new pattern, so a copy that does nothing is seen.
  TransferRound round();

 private:
  double copy_gbps(std::byte* to, const std::byte* from, aclrtMemcpyKind kind) const;

  const Device& device_;
  size_t bytes_;
  HostBuffer host_;
  DeviceBuffer first_;
  DeviceBuffer second_;
  uint64_t rounds_ = 0;
};

}  // namespace opgauge
