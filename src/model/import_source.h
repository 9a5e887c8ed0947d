#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/errors.h"
#include "model/backend.h"

namespace opgauge {

// The row of a TTK or ATK file that a planned case stands for.
struct ImportSource {
  Place place;
  std::string name{};                     // the file's own name for it
  std::optional<std::string> obstacle{};  // why no backend can run it
  std::vector<std::string> soc_series{};  // short SoC names; a leading '-' excludes one

  // Why the backend is not given this row, if so. The text starts with the place.
  std::optional<std::string> skip_reason(const BackendInfo& backend) const;
};

}  // namespace opgauge
