#pragma once

#include <optional>
#include <vector>

#include "backend/backend.h"
#include "backend/call.h"
#include "check/device_tensor.h"

namespace opgauge {

// A case set up on a device: its tensors, its workspace, and the call that has been through
// phase 1. Throws OutOfMemory or Refusal.
class Rig {
 public:
  Rig(const Backend& backend, const Case& test, uint64_t seed);

  // Generates the inputs, and puts `filler` in every other byte.
  void fill(std::byte filler) const;

  // The same bytes, by copying on the device.
  void enqueue_copy_from(const Rig& twin) const;

  const DeviceTensor& tensor(const Operand& operand) const;
  const DeviceTensor& workspace() const { return workspace_; }

  void arm() { call_.arm(); }
  void launch() { call_.launch(workspace_address()); }
  double time_phase_one_us() const { return call_.time_phase_one_us(workspace_address()); }

 private:
  void* workspace_address() const;

  const Case& case_;
  std::vector<std::optional<DeviceTensor>> tensors_;  // one for each operand
  Call call_;
  DeviceTensor workspace_;
};

}  // namespace opgauge
