#pragma once

#include <filesystem>

#include "store/acceptance.h"

namespace opgauge {

// A shell runs the command, for a minute at most. All that it prints goes to the file.
Acceptance::CommandRun run_order_command(const std::string& command,
                                         const std::filesystem::path& file);

}  // namespace opgauge
