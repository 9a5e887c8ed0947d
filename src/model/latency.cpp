#include "model/latency.h"

#include <algorithm>
#include <cmath>

#include "base/statistics.h"

namespace opgauge {
namespace {

// This is the median absolute deviation, scaled to equal the standard deviation of normal noise.
double robust_deviation(std::vector<double> values) {
  const double centre = median(values);
  for (double& value : values) value = std::abs(value - centre);
  return 1.4826 * median(std::move(values));
}

constexpr double kGiga = 1e9;
constexpr double kTera = 1e12;

std::optional<double> per_second(double amount, double microseconds, double unit) {
  if (amount == 0 || !(microseconds > 0)) return std::nullopt;
  return amount / microseconds / (unit / 1e6);
}

}  // namespace

size_t roof_copy_bytes(double traffic_bytes) {
  return static_cast<size_t>(std::ceil(traffic_bytes / 2));
}

RoundTimes medians_of(const std::vector<Round>& rounds) {
  RoundTimes medians;
  for (const Round& round : rounds) {
    medians.kernel_us.push_back(median(round.kernel_us));
    medians.prepare_us.push_back(median(round.prepare_us));
  }
  return medians;
}

Latency summarize(const std::vector<Round>& rounds, const LaunchWork& work) {
  Latency latency;
  std::vector<double> samples;
  std::vector<double> roofs;
  for (const Round& round : rounds) {
    samples.insert(samples.end(), round.kernel_us.begin(), round.kernel_us.end());
    if (!round.roof_us.empty()) roofs.push_back(median(round.roof_us));
    latency.mean_us += round.mean_us / static_cast<double>(rounds.size());
    latency.asynchronous |= round.asynchronous;
    latency.launch_gaps |= round.launch_gaps;
  }
  latency.rounds = medians_of(rounds);
  latency.median_us = median(latency.rounds.kernel_us);
  latency.min_us = std::ranges::min(samples);
  latency.p95_us = quantile(samples, 0.95);
  if (samples.size() > 1 && latency.median_us > 0) {
    latency.noise_pct = 100 * robust_deviation(samples) / latency.median_us;
  }
  latency.samples = std::ssize(samples);
  latency.prepare_us = median(latency.rounds.prepare_us);
  latency.gbps = per_second(work.traffic_bytes, latency.median_us, kGiga);
  latency.tflops = per_second(work.flops.value_or(0), latency.median_us, kTera);
  if (!roofs.empty()) {
    const double copied = 2 * static_cast<double>(roof_copy_bytes(work.traffic_bytes));
    latency.roof_gbps = per_second(copied, median(roofs), kGiga);
  }
  return latency;
}

}  // namespace opgauge
