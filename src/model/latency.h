#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace opgauge {

// A Round is what a worker measures at one request. Its mean is that of the kernel.
struct Round {
  std::vector<double> kernel_us;
  // The roof is empty if it was not asked for, if nothing is moved, or if there was no room.
  std::vector<double> roof_us;
  std::vector<double> prepare_us;
  double mean_us = 0;
  bool asynchronous = false;
  bool launch_gaps = false;
};

// Each round gives the median of its samples, for the kernel and for phase 1.
struct RoundTimes {
  std::vector<double> kernel_us{};
  std::vector<double> prepare_us{};
};

// This is what one launch of a case does. Only some operators have a count of FLOPs.
struct LaunchWork {
  double traffic_bytes = 0;
  std::optional<double> flops{};
};

struct Latency {
  double median_us = 0;  // This is the median of the rounds' medians.
  double min_us = 0;
  double p95_us = 0;
  double mean_us = 0;
  std::optional<double> noise_pct;  // This is a robust deviation, over the median.
  int64_t samples = 0;
  double prepare_us = 0;
  std::optional<double> gbps;
  std::optional<double> roof_gbps;
  std::optional<double> tflops;
  bool asynchronous = false;
  bool launch_gaps = false;
  RoundTimes rounds;
};

// A copy of this size moves as many bytes, read plus written, as the case does.
size_t roof_copy_bytes(double traffic_bytes);

RoundTimes medians_of(const std::vector<Round>& rounds);

// There must be at least one round.
Latency summarize(const std::vector<Round>& rounds, const LaunchWork& work);

}  // namespace opgauge
