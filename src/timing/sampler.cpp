#include "timing/sampler.h"

#include <algorithm>
#include <chrono>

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
    const auto start = std::chrono::steady_clock::now();
    const bool queued_in_time = enqueue_batch();
    device_.synchronize();
    batch_seconds_ =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (queued_in_time || saw_launch_gaps_) break;
    // A library that waits for the stream inside a launch can never be queued ahead.
    saw_launch_gaps_ = flushes_ >= kMostFlushes;
    flushes_ = saw_launch_gaps_ ? 1 : 2 * flushes_;
  }
  for (const auto& [start, stop] : events_) unread_us_.push_back(stop.microseconds_since(start));
}

bool Sampler::enqueue_batch() {
  const bool cold = cache_ == CacheMode::kCold;
  for (size_t slot = 0; slot < (cold ? events_.size() : 1); ++slot) workload_.restore(slot);
  for (int i = 0; i < flushes_; ++i) flusher_.enqueue();
  queue_head_.record();
  if (!cold) workload_.launch(0);
  for (size_t sample = 0; sample < events_.size(); ++sample) {
    const size_t slot = cold ? sample : 0;
    if (!cold) workload_.restore(slot);
    workload_.arm(slot);
    events_[sample].first.record();
    workload_.launch(slot);
    events_[sample].second.record();
  }
  return !flusher_.is_asynchronous() || queue_head_.is_pending();
}

}  // namespace opgauge
