#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace opgauge {

// What a worker measures at one request.
struct Round {
  std::vector<double> kernel_us;
  std::vector<double> roof_us;  // empty if not asked for, nothing is moved, or there was no room
  std::vector<double> prepare_us;
  double mean_us = 0;  // of the kernel
  bool asynchronous = false;
  bool launch_gaps = false;
};

struct Latency {
  double median_us = 0;  // the median of the rounds' medians
  double min_us = 0;
  double p95_us = 0;
  double mean_us = 0;
  std::optional<double> noise_pct;  // a robust standard deviation, over the median
  int64_t samples = 0;
  double prepare_us = 0;
  std::optional<double> gbps;
  std::optional<double> roof_gbps;
  bool asynchronous = false;
  bool launch_gaps = false;
  std::vector<double> rounds_us;  // the median of each
};

// The copy that moves as many bytes, read plus written, as a case does.
size_t roof_copy_bytes(double traffic_bytes);

// Of the kernel's samples, for each round.
std::vector<double> medians_of(const std::vector<Round>& rounds);

// There must be at least one round.
Latency summarize(const std::vector<Round>& rounds, double traffic_bytes);

}  // namespace opgauge
