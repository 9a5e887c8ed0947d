#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "formats/encoding.h"
#include "model/comparison_table.h"
#include "store/summary.h"

namespace opgauge {

inline constexpr const char* kResultsFile = "results.csv";
inline constexpr const char* kManifestFile = "run.json";
inline constexpr const char* kBenchmarkFile = "benchmark.json";
inline constexpr const char* kJunitFile = "junit.xml";
inline constexpr const char* kPageFile = "report.html";
inline constexpr const char* kTurnsFile = "turns.csv";
inline constexpr const char* kBaselinePrefix = "baseline:";

struct StoredRun {
  std::filesystem::path path;
  // A CSV file alone has no manifest.
  std::optional<Manifest> manifest;
  std::vector<Record> records;
  // A run timed these cases again, in turns with its baseline's build. That build has the label of
  // its twin, after kBaselinePrefix.
  std::vector<Record> turns{};

  std::string name() const { return source_name(path); }
};

// `path` is a run folder or a CSV file. A results.csv with a run.json beside it stands for its
// folder. A run that did not finish opens, and its manifest says so. A run that is truncated,
// foreign, malformed or of a newer format throws InputError. `encoding` applies to the CSV file.
StoredRun read_run(const std::filesystem::path& path, const Encoding& encoding);

// A run.json may lack `host.cpu`, which is then taken from the benchmark.json of the same run.
void recover_cpu(StoredRun& run);

// The messages name the run, and give the faults that its rows do not show, such as an unmet
// requirement. The gate between the run's own builds is left out.
std::vector<std::string> faults_beyond_rows(const StoredRun& run);

// The text reads "commit=3f2a night=7".
std::string tags_text(const Manifest& manifest);

// The facts give the command, the time, the host and each backend.
Facts describe_environment(const std::optional<Manifest>& manifest, const Summary& summary);

}  // namespace opgauge
