#include "hardware/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "backend/output_scan.h"
#include "base/statistics.h"

namespace opgauge {
namespace {

// This is how long this thread has been ready to run, but had no processor.
double seconds_kept_waiting() {
  double running_ns = 0;
  double waiting_ns = 0;
  std::ifstream("/proc/thread-self/schedstat") >> running_ns >> waiting_ns;
  return waiting_ns / 1e9;
}

}  // namespace

LoadKernel::LoadKernel(const Backend& backend, const LoadSetup::Kernel& setup)
    : device_(backend.device()),
      case_(case_of(setup.work)),
      result_(device_, case_.first_output().dtype, case_.first_output().view(), std::nullopt) {
  const Operand& output = case_.first_output();
  result_.fill(kFirstFiller);
  ResultComparer::Buffers buffers{result_.extent(), {}};
  for (const uint64_t seed : {1, 2}) {
    CaseTensors& set = sets_.emplace_back(backend, case_, seed);
    set.fill(kFirstFiller);
    std::vector<void*> addresses = set.addresses();
    addresses[case_.index_of(output)] = result_.address();
    calls_.emplace_back(backend, case_, addresses).launch();
    const std::span<std::byte> reference = set[output].extent();
    device_.enqueue_copy(reference.data(), result_.address(), reference.size());
    buffers.references.at(seed - 1) = reference.data();

    if (scan_output(output, set[output], kFirstFiller).checksum != setup.checksums.at(seed - 1))
      throw DeviceError(case_.id + " gave other bits than its check");
  }
  comparer_ = make_comparer(backend, setup.comparison, buffers);
}

double LoadKernel::run_batch(double seconds) {
  // Each launch needs two events, and a 310P has only 1,023 for all kernels.
  constexpr double kMostLaunches = 200;
  const auto count = static_cast<size_t>(
      std::clamp(seconds / seconds_each_.value_or(seconds), 1.0, kMostLaunches));
  while (events_.size() < 2 * count + 1) events_.emplace_back(device_);
  const Stopwatch watch;
  const double waited_before = seconds_kept_waiting();
  for (size_t i = 0; i < count; ++i) {
    const size_t set = launches_++ % calls_.size();
    calls_[set].arm();
    events_[2 * i].record();
    calls_[set].launch();
    events_[2 * i + 1].record();
    comparer_->compare(set);
  }
  events_[2 * count].record();
  device_.synchronize();
  waited_seconds_ += seconds_kept_waiting() - waited_before;
  batch_seconds_ += watch.seconds();
  seconds_each_ = watch.seconds() / double(count);

  // The two clocks may differ a little.
  const double longest_us = 1.05e6 * watch.seconds() + 100;
  const auto time_us = [&](size_t from, size_t to) {
    const double time = events_[to].microseconds_since(events_[from]);
    if (time > 0 && time < longest_us) return time;
    throw DeviceError(fmt::format("an impossible time of {:g} us for {}", time, case_.id));
  };
  double kernels_us = 0;
  for (size_t i = 0; i < count; ++i) {
    kernels_us += times_us_.emplace_back(time_us(2 * i, 2 * i + 1));
    cycles_us_.push_back(time_us(2 * i, 2 * i + 2));
  }
  return (comparer_->is_on_the_card() ? time_us(0, 2 * count) : kernels_us) / 1e6;
}

LoadSlice::Kernel LoadKernel::collect() {
  const std::vector<double> times = std::exchange(times_us_, {});
  const double seconds = std::exchange(batch_seconds_, 0);
  const ResultComparer::WrongWords wrong = comparer_->collect();
  const size_t element = 4 * wrong.first / size_of(case_.first_output().dtype);
  return {.launches = std::ssize(times),
          .mean_us = mean(times),
          .median_us = median(times),
          .fast_us = quantile(times, 0.1),
          .cycle_median_us = median(std::exchange(cycles_us_, {})),
          .cycle_wall_us = 1e6 * seconds / double(times.size()),
          .host_wait = std::exchange(waited_seconds_, 0) / seconds,
          .wrong_words = wrong.count,
          .first_fault = wrong.count > 0 ? fmt::format("near element {}", element) : ""};
}

Load::Load(const Backend& backend, LoadSetup setup) : setup_(std::move(setup)) {
  for (const LoadSetup::Kernel& kernel : setup_.kernels) kernels_.emplace_back(backend, kernel);
}

LoadSlice Load::run_slice(double seconds) {
  // The card waits while the results are collected, so that must be a small part of a slice.
  constexpr double kLeastWorkPerWait = 30;
  seconds = std::max(seconds, kLeastWorkPerWait * seconds_to_collect_.value_or(0));
  // The card also waits between two batches, and a slice ends only after a batch of each kernel.
  const double batch_seconds = std::min(0.05, seconds / 4);
  if (!since_last_slice_) since_last_slice_.emplace();
  const Stopwatch watch;
  LoadSlice slice;
  do {
    for (LoadKernel& kernel : kernels_) slice.busy_seconds += kernel.run_batch(batch_seconds);
  } while (watch.seconds() < seconds);
  const Stopwatch collecting;
  for (LoadKernel& kernel : kernels_) slice.kernels.push_back(kernel.collect());
  // The least time counts, so that one pause does not make a slice long.
  constexpr double kLongestWait = 0.2;
  seconds_to_collect_ = std::min(collecting.seconds(), seconds_to_collect_.value_or(kLongestWait));
  slice.seconds = std::exchange(since_last_slice_, Stopwatch())->seconds();
  return slice;
}

}  // namespace opgauge
