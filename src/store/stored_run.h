#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <vector>

#include "formats/encoding.h"
#include "store/record.h"

namespace opgauge {

inline constexpr const char* kResultsFile = "results.csv";
inline constexpr const char* kManifestFile = "run.json";

struct StoredRun {
  std::filesystem::path path;
  nlohmann::ordered_json manifest;  // null if there is no run.json
  std::vector<Record> records;
};

// Reads a run folder, or a CSV file alone; a results.csv with a run.json beside it stands for its
// folder. A run that did not finish opens, and its manifest says so. Throws InputError for one that
// is truncated, foreign, malformed or of a newer format. `encoding` is that of the CSV file.
StoredRun read_run(const std::filesystem::path& path, const Encoding& encoding);

}  // namespace opgauge
