#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/sweep.h"
#include "model/backend.h"

namespace opgauge {

// What a config demands under `require`, so that the wrong device, or one that skips its way
// through, cannot end in exit 0. Those of every sweep apply, to every backend.
class Requirements {
 public:
  static const std::vector<std::string>& keys();

  // Throws InputError for a malformed one.
  void add_from(const Sweep& sweep);

  // One message for each that is not met.
  std::vector<std::string> unmet_by(const BackendInfo& backend) const;
  std::vector<std::string> unmet_by_skips(int64_t skipped) const;

  // The least of those that are stated.
  std::optional<int64_t> max_skips() const;

 private:
  std::vector<Axis> axes_;
};

}  // namespace opgauge
