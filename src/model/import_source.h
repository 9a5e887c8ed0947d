#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/errors.h"
#include "model/backend.h"

namespace opgauge {

// An ImportSource is the row of a TTK or ATK file that a planned case stands for.
struct ImportSource {
  Place place;
  std::string name{};                     // The file gives the row this name.
  std::optional<std::string> obstacle{};  // This says why no backend can run the row.
  std::vector<std::string> soc_series{};  // A leading '-' excludes a short SoC name.

  // This says why the backend is not given the row. The text starts with the place.
  std::optional<std::string> skip_reason(const BackendInfo& backend) const;
};

}  // namespace opgauge
