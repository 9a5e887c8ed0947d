#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <vector>

#include "report/record.h"

namespace opgauge {

inline constexpr const char* kResultsFile = "results.csv";
inline constexpr const char* kManifestFile = "run.json";

struct StoredRun {
  std::filesystem::path path;
  nlohmann::ordered_json manifest;  // null if there is no run.json
  std::vector<Record> records;
};

// Reads a run folder, or a CSV file alone. A run that did not finish opens, and its manifest says
// so. Throws InputError for one that is truncated, foreign, malformed or of a newer format.
StoredRun read_run(const std::filesystem::path& path);

}  // namespace opgauge
