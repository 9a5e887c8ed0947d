#pragma once

#include "base/output_file.h"
#include "report/record.h"

namespace opgauge {

// The timings in Google Benchmark's JSON format: each round is a repetition, timed at its median.
class BenchmarkJson {
 public:
  // With several backends, their labels set their benchmarks apart.
  BenchmarkJson(OutputFile file, bool names_backends);

  void add(const Record& record);
  void finish() {
    file_.write("\n]}\n");
    file_.publish();
  }

 private:
  OutputFile file_;
  bool names_backends_;
  int64_t families_ = 0;
};

}  // namespace opgauge
