#pragma once

#include <optional>
#include <string>

#include "formats/encoding.h"

namespace opgauge {

struct InitSource {
  // This is an aclnn header, or the folder of a custom package.
  std::string path;
  std::optional<std::string> op_info{};
  Encoding encoding{};
};

// This gives a YAML config with a commented definition and a first sweep for each entry point. It
// throws InputError.
std::string first_config(const InitSource& source);

}  // namespace opgauge
