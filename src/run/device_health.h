#pragma once

#include <optional>

#include "config/plan.h"
#include "model/row.h"
#include "run/remote_backend.h"

namespace opgauge {

// Tells a library that fails on some cases from a device that has died.
class DeviceHealth {
 public:
  void observe(const PlannedCase& planned, const Row& row);

  // After five cases in a row have been lost, tries one that should work, and throws UnusableError
  // if that is lost too.
  void require_alive(RemoteBackend& backend);

 private:
  bool still_works(RemoteBackend& backend) const;

  int losses_in_a_row_ = 0;
  std::optional<PlannedCase> known_good_;  // the smallest that has passed
  std::optional<double> timeout_;
};

}  // namespace opgauge
