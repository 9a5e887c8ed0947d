#pragma once

#include <nlohmann/json_fwd.hpp>

#include "base/output_file.h"
#include "report/record.h"

namespace opgauge {

// The timings in Google Benchmark's JSON format: each round is a repetition, timed at its median.
class BenchmarkJson {
 public:
  // With several backends, their labels set their benchmarks apart.
  BenchmarkJson(OutputFile file, bool names_backends);

  void add(const Record& record);

  // This machine is described only if it is the one that measured.
  void finish(const nlohmann::ordered_json& manifest, bool measured_here);

 private:
  OutputFile file_;
  bool names_backends_;
  int64_t families_ = 0;
};

}  // namespace opgauge
