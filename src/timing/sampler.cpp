#include "timing/sampler.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/stopwatch.h"

namespace opgauge {

Sampler::Sampler(const Device& device, CacheFlusher& flusher, Workload& workload, CacheMode cache,
                 size_t batch_size)
    : device_(device),
      flusher_(flusher),
      workload_(workload),
      cache_(cache),
      queue_head_(device),
      flushes_(cache == CacheMode::kCold || flusher.is_asynchronous() ? 1 : 0) {
  while (events_.size() < batch_size) events_.emplace_back(device, device);
  run_batch();
}

int64_t Sampler::samples_within(double seconds) const {
  constexpr double kMostBatches = 64;
  const double batches = std::clamp(seconds / batch_seconds_, 1.0, kMostBatches);
  return static_cast<int64_t>(batches) * std::ssize(events_);
}

double Sampler::next_us() {
  if (unread_us_.empty()) run_batch();
  const double sample = unread_us_.back();
  unread_us_.pop_back();
  return sample;
}

// On an asynchronous device the flush also keeps the stream busy while the host queues the batch,
// so that the kernels run back to back. If it ended too soon, the batch is redone behind more.
void Sampler::run_batch() {
  constexpr int kMostFlushes = 64;
  while (true) {
    const Stopwatch watch;
    const bool queued_in_time = enqueue_batch();
    device_.synchronize();
    batch_seconds_ = watch.seconds();
    if (queued_in_time || saw_launch_gaps_) break;
    // A library that waits for the stream inside a launch can never be queued ahead.
    saw_launch_gaps_ = flushes_ >= kMostFlushes;
    flushes_ = saw_launch_gaps_ ? 1 : 2 * flushes_;
  }
  check_if_due();
  for (const auto& [start, stop] : events_) {
    require_possible(unread_us_.emplace_back(stop.microseconds_since(start)));
  }
}

void Sampler::require_possible(double sample_us) const {
  const double bytes = workload_.traffic_bytes();
  // With nothing to do between them, two events may show one time.
  if (sample_us == 0 && bytes == 0) return;
  if (sample_us <= 0 || !std::isfinite(sample_us)) {
    throw TimingFault(FailureKind::kImpossibleTime,
                      fmt::format("the device's events gave {:.3g} us", sample_us));
  }
  const double gbps = bytes / sample_us / 1e3;
  if (gbps <= flusher_.most_gbps(cache_)) return;
  throw TimingFault(FailureKind::kImpossibleTime,
                    fmt::format("{:.3g} us would be {:.0f} GB/s, and {:.0f} is the most that is "
                                "believed of this device",
                                sample_us, gbps, flusher_.most_gbps(cache_)));
}

// Reading outputs back can cost far more than a batch does, so it gets at most half the time.
void Sampler::check_if_due() {
  const auto start = std::chrono::steady_clock::now();
  if (start < next_check_) return;
  workload_.check();
  const auto end = std::chrono::steady_clock::now();
  next_check_ = end + (end - start);
}

bool Sampler::enqueue_batch() {
  using enum Workload::Restoring;
  const bool cold = cache_ == CacheMode::kCold;
  for (size_t slot = 0; slot < (cold ? events_.size() : 1); ++slot) workload_.restore(slot, kNow);
  for (int i = 0; i < flushes_; ++i) flusher_.enqueue();
  queue_head_.record();
  if (!cold) workload_.launch(0);
  for (size_t sample = 0; sample < events_.size(); ++sample) {
    const size_t slot = cold ? sample : 0;
    // Only the output of the last warm launch is read.
    if (!cold) workload_.restore(slot, sample + 1 == events_.size() ? kQueued : kQueuedEnds);
    workload_.arm(slot);
    events_[sample].first.record();
    workload_.launch(slot);
    events_[sample].second.record();
  }
  return !flusher_.is_asynchronous() || queue_head_.is_pending();
}

}  // namespace opgauge
