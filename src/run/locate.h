#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/backend.h"

namespace opgauge {

// A BackendSpec is one --backend flag: NAME or PATH.so, perhaps after LABEL=.
struct BackendSpec {
  std::string label;
  std::string source;    // The source is a built-in name or a path.
  std::string argument;  // The argument is kept as it was typed.
};

const std::vector<std::string>& builtin_backends();
bool is_path(std::string_view text);
BackendSpec parse_backend(std::string_view text);

// The UnusableError that this throws says what was looked for, where, and what to set.
BackendFiles locate(const BackendSpec& spec);

// This finds the CANN install, behind the custom packages that it and the environment list.
BackendFiles locate_ascend();

// This finds the library of a custom operator package, with the CANN install if there is one.
BackendFiles locate_custom_package(const std::string& library);
}  // namespace opgauge
