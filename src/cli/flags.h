#pragma once

#include <optional>

#include "cli/arguments.h"

namespace opgauge {

// Nothing if it only asked for help or the version, which has been printed. Throws InputError.
std::optional<Arguments> read_command_line(int argc, char** argv);

}  // namespace opgauge
