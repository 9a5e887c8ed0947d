#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "config/sweep.h"
#include "model/backend.h"

namespace opgauge {

// A config states requirements under `require`, so that the wrong device, or a device that skips
// most cases, cannot end in exit 0. The requirements of every sweep apply to every backend.
class Requirements {
 public:
  static const std::vector<std::string>& keys();

  // This throws InputError for a malformed requirement.
  void add_from(const Sweep& sweep);

  // These give a message for each requirement that is not met.
  std::vector<std::string> unmet_by(const BackendInfo& backend) const;
  std::vector<std::string> unmet_by_skips(int64_t skipped) const;

  // Of several stated limits, the lowest counts.
  std::optional<int64_t> max_skips() const;

 private:
  struct Requirement {
    std::string key;
    std::vector<std::string> values;
    Place place;
    Number amount = 0;

    std::string unmet(const std::string& found) const;
  };

  std::vector<Requirement> requirements_;
};

}  // namespace opgauge
