#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backend/device.h"
#include "model/backend.h"
#include "ops/op.h"

namespace opgauge {

// A backend that is loaded and has its device open. Only a worker process holds one.
class Backend {
 public:
  // `contract` overrides the one that the SoC's name picks.
  Backend(const BackendFiles& files, int device, std::optional<Product> contract);

  const Device& device() const { return device_; }
  const BackendInfo& info() const { return info_; }

  // Throws Refusal if the backend lacks it.
  const EntryPoint& entry_point(const Op& op) const;

 private:
  Loader loader_;
  Device device_;
  std::map<std::string, EntryPoint> entry_points_;
  std::vector<std::string> named_;
  mutable std::map<std::string, std::string> refusals_;  // a hint costs a reading of the library
  BackendInfo info_;
};

}  // namespace opgauge
