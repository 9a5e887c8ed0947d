#pragma once

#include <deque>
#include <optional>

#include "base/stopwatch.h"
#include "hardware/comparer.h"

namespace opgauge {

// A LoadKernel launches one case on two sets of inputs by turns, into one buffer. So a launch that
// writes nothing leaves the wrong result there.
class LoadKernel {
 public:
  LoadKernel(const Backend& backend, const LoadSetup::Kernel& setup);

  // This launches and compares for about that long. It returns the time that the card was busy.
  double run_batch(double seconds);

  // This gives what the batches since the last call have shown.
  LoadSlice::Kernel collect();

 private:
  const Device& device_;
  Case case_;
  // The output of each set holds its reference.
  std::deque<CaseTensors> sets_;
  DeviceTensor result_;
  std::deque<RepeatedCall> calls_;
  std::unique_ptr<ResultComparer> comparer_;
  std::deque<Event> events_;

  size_t launches_ = 0;
  // One launch and its comparison took this long in the latest batch.
  std::optional<double> seconds_each_;
  // These add up until collect().
  std::vector<double> times_us_;
  std::vector<double> cycles_us_;
  double batch_seconds_ = 0;
  double waited_seconds_ = 0;
};

// The Load keeps the card busy with its kernels, which take turns.
class Load {
 public:
  Load(const Backend& backend, LoadSetup setup);

  LoadSlice run_slice(double seconds);

 private:
  LoadSetup setup_;
  std::deque<LoadKernel> kernels_;
  std::optional<Stopwatch> since_last_slice_;
  std::optional<double> seconds_to_collect_;
};

}  // namespace opgauge
