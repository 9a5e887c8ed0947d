#include "timing/round.h"

#include <algorithm>
#include <numeric>

#include "timing/sampler.h"

namespace opgauge {
namespace {

// The kernel gets this share of a round's time, and the roof gets the rest.
constexpr double kKernelShare = 0.6;

// A flush costs milliseconds, so a small case takes many samples after each.
size_t batch_size_for(const Case& test_case) {
  constexpr double kBatchBytes = 16 << 20;
  constexpr double kLargestBatch = 32;
  const double bytes = std::max(test_case.storage_bytes(), 1.0);
  return static_cast<size_t>(std::clamp(kBatchBytes / bytes, 1.0, kLargestBatch));
}

std::vector<double> measure(Sampler& sampler, double seconds) {
  std::vector<double> samples_us(sampler.samples_within(seconds));
  std::ranges::generate(samples_us, [&] { return sampler.next_us(); });
  return samples_us;
}

std::vector<double> time_phase_one(OperatorWorkload& workload, size_t batch_size,
                                   double kernel_us) {
  // The first calls after a flush fetch their own code, so it takes a few for a fair median.
  constexpr double kFewest = 5;
  // Each call is also launched, so a slow kernel gets fewer calls.
  constexpr double kMostKernelUs = 20e3;
  const double count =
      std::clamp(kMostKernelUs / (kernel_us + 1), 1.0, std::max(double(batch_size), kFewest));
  // The first call misses the library's cache of executors, if it has one, and fills that cache.
  workload.time_phase_one_us();
  std::vector<double> samples_us(static_cast<size_t>(count));
  std::ranges::generate(samples_us, [&] { return workload.time_phase_one_us(); });
  return samples_us;
}

Round time_kernel(const Backend& backend, CacheFlusher& flusher, const Case& test_case,
                  const RoundOptions& options, const ValueJudge& judge) {
  const size_t batch_size = batch_size_for(test_case);
  const size_t slots = options.cache == CacheMode::kCold ? batch_size : 1;
  OperatorWorkload workload(backend, test_case, options.seed, slots, options.bits, judge);
  Sampler sampler(backend.device(), flusher, workload, options.cache, batch_size);
  std::vector<double> kernel_us = measure(sampler, options.seconds * kKernelShare);
  const double mean_us = std::reduce(kernel_us.begin(), kernel_us.end()) / double(kernel_us.size());
  workload.check();
  std::vector<double> prepare_us = time_phase_one(workload, batch_size, mean_us);
  workload.check();
  workload.check_on_other_data();
  return {.kernel_us = std::move(kernel_us),
          .roof_us = {},
          .prepare_us = std::move(prepare_us),
          .mean_us = mean_us,
          .asynchronous = flusher.is_asynchronous(),
          .launch_gaps = sampler.saw_launch_gaps()};
}

std::vector<double> time_roof(const Device& device, CacheFlusher& flusher, const Case& test_case,
                              double seconds) {
  const size_t bytes = roof_copy_bytes(test_case.traffic_bytes());
  if (bytes == 0) return {};
  try {
    CopyWorkload copy(device, bytes, batch_size_for(test_case));
    Sampler sampler(device, flusher, copy, CacheMode::kCold, batch_size_for(test_case));
    return measure(sampler, seconds);
  } catch (const OutOfMemory&) {
    return {};  // The row then has no roof.
  }
}

}  // namespace

Round time_round(const Backend& backend, CacheFlusher& flusher, const Case& test_case,
                 const RoundOptions& options, const ValueJudge& judge) {
  Round round = time_kernel(backend, flusher, test_case, options, judge);
  if (options.with_roof)
    round.roof_us =
        time_roof(backend.device(), flusher, test_case, options.seconds * (1 - kKernelShare));
  return round;
}

}  // namespace opgauge
