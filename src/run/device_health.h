#pragma once

#include <optional>

#include "config/plan.h"
#include "model/row.h"
#include "run/remote_backend.h"

namespace opgauge {

// This tells a library that fails on some cases from a device that has died.
class DeviceHealth {
 public:
  void observe(const PlannedCase& planned, const Row& row);

  // After five lost cases in a row, this tries a case that should work. It throws UnusableError if
  // that case is lost too.
  void require_alive(RemoteBackend& backend);

 private:
  bool still_works(RemoteBackend& backend) const;

  int losses_in_a_row_ = 0;
  std::optional<PlannedCase> known_good_;  // This is the smallest case that has passed.
  std::optional<double> timeout_;
};

}  // namespace opgauge
