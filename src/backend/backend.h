#pragma once

#include <map>
#include <string>

#include "backend/device.h"
#include "model/messages.h"

namespace opgauge {

// A Backend is loaded, and has its device open. Only a worker process holds one.
class Backend {
 public:
  explicit Backend(const OpenRequest& request);

  const Device& device() const { return device_; }
  const BackendInfo& info() const { return info_; }
  std::vector<std::string> loaded_files() const { return loader_.loaded_files(); }

  // This throws Refusal if the backend lacks the operator.
  const EntryPoint& entry_point(const Op& op) const;

 private:
  Loader loader_;
  Device device_;
  std::map<std::string, EntryPoint> entry_points_;
  OpenRequest request_;
  // Refusals are kept, since a hint costs a reading of the library.
  mutable std::map<std::string, std::string> refusals_;
  BackendInfo info_;
};

}  // namespace opgauge
