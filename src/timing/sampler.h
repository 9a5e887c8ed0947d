#pragma once

#include <chrono>
#include <vector>

#include "model/settings.h"
#include "timing/cache_flusher.h"

namespace opgauge {

// The sampler times launches between pairs of the device's events, a batch at a time. It throws
// TimingFault for a wrong result, or for a time that cannot be true.
class Sampler {
 public:
  // A cold batch launches each of `batch_size` slots once, and a warm batch launches slot 0 as
  // often. The constructor runs the first batch, to learn what a batch costs.
  Sampler(const Device& device, CacheFlusher& flusher, Workload& workload, CacheMode cache,
          size_t batch_size);

  // This counts the samples of the whole batches that fit in the time, and of at least one batch.
  int64_t samples_within(double seconds) const;

  double next_us();

  // If the device ever ran out of queued work, a sample may hold the host's delay.
  bool saw_launch_gaps() const { return saw_launch_gaps_; }

 private:
  void run_batch();
  bool enqueue_batch();
  void require_possible(double sample_us) const;
  void check_if_due();

  const Device& device_;
  CacheFlusher& flusher_;
  Workload& workload_;
  CacheMode cache_;
  Event queue_head_;
  std::vector<std::pair<Event, Event>> events_;
  int flushes_;
  double batch_seconds_ = 0;
  std::chrono::steady_clock::time_point next_check_{};
  bool saw_launch_gaps_ = false;
  std::vector<double> unread_us_;
};

}  // namespace opgauge
