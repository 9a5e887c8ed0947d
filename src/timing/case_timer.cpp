#include "timing/case_timer.h"

#include <algorithm>

#include "timing/benchmark_driver.h"

namespace opgauge {
namespace {

// A flush costs milliseconds, so a small case takes many samples after each.
size_t batch_size_for(const Case& test) {
  constexpr double kBatchBytes = 32 << 20;
  constexpr double kLargestBatch = 32;
  const double bytes = std::max(test.storage_bytes(), 1.0);
  return static_cast<size_t>(std::clamp(kBatchBytes / bytes, 1.0, kLargestBatch));
}

}  // namespace

CaseTimer::CaseTimer(const Backend& backend, CacheFlusher& flusher, Case test, uint64_t seed,
                     CacheMode cache)
    : case_(std::move(test)),
      asynchronous_(flusher.is_asynchronous()),
      batch_size_(batch_size_for(case_)),
      workload_(backend, case_, seed, cache == CacheMode::kCold ? batch_size_ : 1),
      sampler_(backend.device(), flusher, workload_, cache, batch_size_) {
  const size_t bytes = roof_copy_bytes(case_.traffic_bytes());
  if (bytes == 0) return;
  try {
    copy_.emplace(backend.device(), bytes, batch_size_);
  } catch (const OutOfMemory&) {
    return;  // the row has no roof
  }
  roof_sampler_.emplace(backend.device(), flusher, *copy_, CacheMode::kCold, batch_size_);
}

Round CaseTimer::run_round(double seconds) {
  constexpr double kKernelShare = 0.6;
  const auto measure = [](const std::string& name, Sampler& sampler, double budget) {
    return run_benchmark(name, sampler.samples_within(budget), [&] { return sampler.next_us(); });
  };
  Round round;
  Measurement kernel = measure(case_.id, sampler_, seconds * kKernelShare);
  round.kernel_us = std::move(kernel.samples_us);
  round.mean_us = kernel.mean_us;
  if (roof_sampler_) {
    round.roof_us = measure("roof", *roof_sampler_, seconds * (1 - kKernelShare)).samples_us;
  }
  // The first calls after a flush fetch their own code, so it takes a few for a fair median.
  constexpr size_t kFewestPrepares = 5;
  const auto prepares = static_cast<int64_t>(std::max(batch_size_, kFewestPrepares));
  round.prepare_us =
      run_benchmark("phase 1", prepares, [&] { return workload_.time_phase_one_us(); }).samples_us;
  round.asynchronous = asynchronous_;
  round.launch_gaps = sampler_.saw_launch_gaps();
  return round;
}

}  // namespace opgauge
