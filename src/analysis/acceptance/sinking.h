#pragma once

#include <optional>
#include <span>

namespace opgauge {

// A TimedSlice has its length, and the times of one kernel's launches in it.
struct TimedSlice {
  double seconds;
  double mean_us;
  double median_us;
  double fast_us;
};

// In this stretch of the load, the rate was lower by `share` than it had been before.
struct RateFall {
  double share = 0;
  // A sound card may fall by this much, given how steady its launches are.
  double allowed = 0;
  double from_seconds = 0;
  double to_seconds = 0;
};

// There is no result if the slices are too few.
std::optional<RateFall> deepest_fall(std::span<const TimedSlice> slices);

}  // namespace opgauge
