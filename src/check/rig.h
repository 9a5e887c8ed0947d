#pragma once

#include "backend/backend.h"
#include "backend/call.h"
#include "check/case_tensors.h"

namespace opgauge {

// A case set up on a device: its tensors, its workspace, and a call that has been through phase 1.
// Throws OutOfMemory or Refusal.
class Rig {
 public:
  Rig(const Backend& backend, const Case& test, uint64_t seed);

  CaseTensors& tensors() { return tensors_; }
  DeviceTensor& workspace() { return workspace_; }

  bool stop_repeating() { return call_.stop_repeating(); }
  void arm() { call_.arm(); }
  void launch() { call_.launch(workspace_address()); }
  double time_phase_one_us() const { return call_.time_phase_one_us(workspace_address()); }

 private:
  void* workspace_address() const;

  CaseTensors tensors_;
  Call call_;
  DeviceTensor workspace_;
};

}  // namespace opgauge
