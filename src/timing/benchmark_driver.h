#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace opgauge {

struct Measurement {
  std::vector<double> samples_us;
  double mean_us = 0;
};

// This is one Google Benchmark run under manual time, with `sample_us` as its body. The count is
// fixed, since the library counts only manual time, and a cold 1 us case would run for hours.
Measurement run_benchmark(const std::string& name, int64_t iterations,
                          const std::function<double()>& sample_us);

}  // namespace opgauge
