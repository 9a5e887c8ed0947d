#pragma once

#include <string>
#include <vector>

#include "config/init/outline.h"

// These write the config. Each result is whole lines.
namespace opgauge {

// A part has the lines of one operator, for under `operators` and for under `sweeps`.
struct ConfigPart {
  std::string definition;
  std::string sweeps{};
};

ConfigPart config_part(const Outline& outline);

// The part is only a comment.
ConfigPart left_out_part(const std::string& why);

std::string config_text(const std::vector<ConfigPart>& parts);

}  // namespace opgauge
