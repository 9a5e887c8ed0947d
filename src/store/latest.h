#pragma once

#include <filesystem>
#include <string>
#include <vector>

// The link reports/latest leads to the newest run in reports/.
namespace opgauge {

inline constexpr const char* kReportsFolder = "reports";

// This does nothing for a run that lies elsewhere, or if `latest` is a file or folder of the
// user's.
void link_as_latest(const std::filesystem::path& run);

// A glob such as reports/* names a run twice, so `latest` is left out if its run is named too.
std::vector<std::string> without_latest(std::vector<std::string> paths);

}  // namespace opgauge
