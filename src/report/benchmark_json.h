#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "base/output_file.h"
#include "store/record.h"

namespace opgauge {

// This machine's processor, as Google Benchmark describes it. run.json keeps it as `host.cpu`.
nlohmann::ordered_json describe_cpu();

// Where the manifest has no `host.cpu`, takes it from the benchmark.json that the run wrote.
void recover_cpu(nlohmann::ordered_json& manifest, const std::filesystem::path& benchmark_file);

// The timings in Google Benchmark's JSON format: each round is a repetition, timed at its median.
class BenchmarkJson {
 public:
  // With several backends, their labels set their benchmarks apart.
  BenchmarkJson(OutputFile file, bool names_backends);

  void add(const Record& record);

  void finish(const nlohmann::ordered_json& manifest);

 private:
  OutputFile file_;
  bool names_backends_;
  int64_t families_ = 0;
};

}  // namespace opgauge
