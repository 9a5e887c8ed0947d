#pragma once

#include <filesystem>

#include "report/benchmark_json.h"
#include "report/html/run_page.h"
#include "report/junit.h"

namespace opgauge {

inline constexpr const char* kBenchmarkFile = "benchmark.json";
inline constexpr const char* kJunitFile = "junit.xml";
inline constexpr const char* kPageFile = "report.html";

// The files that say nothing beyond results.csv and run.json. They take the rows one by one, and
// appear under their names only when they are whole.
class DerivedFiles {
 public:
  DerivedFiles(const std::filesystem::path& folder, bool has_several_backends);

  void add(const Record& record);
  void finish(const nlohmann::ordered_json& manifest, const Summary& summary);

 private:
  BenchmarkJson benchmarks_;
  Junit junit_;
  RunPage page_;
};

// So that an earlier verdict is never taken for the present one. Throws UnusableError.
void remove_derived_files(const std::filesystem::path& folder);

}  // namespace opgauge
