#pragma once

#include <filesystem>

namespace opgauge {

inline constexpr const char* kDumpFolder = "dumps";

// Removes the dumps that the results.csv in a run folder names, and the folders that this empties.
// Whatever else is there may be the user's, and stays.
void remove_dumps(const std::filesystem::path& run_folder);

}  // namespace opgauge
