#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace opgauge {

// Old versions of CLI11 do not wrap their help, and new ones also join the lines of the examples.
std::string help_text(const CLI::App& command);

}  // namespace opgauge
