#pragma once

#include <optional>

#include "store/acceptance.h"

namespace opgauge {

// This holds the rates of one kernel of a card's load. The load must have a slice.
class LoadRates {
 public:
  LoadRates(const CardRecord& card, size_t kernel);

  const Certificate::RateCurve& curve() const { return curve_; }

  // This is the work over the time in the load's second half, when the card is warm.
  double warm_rate() const { return warm_rate_; }
  // This is the median of that half, without the time that other programs took from the worker.
  double own_warm_rate() const;

  // For this long, the card had under a third of its best rate, by its own clock or by the host's.
  double slow_seconds() const { return slow_seconds_; }

  // A usual launch takes this share longer than a fast one.
  double scatter() const { return scatter_; }

  // In this stretch of the load, the rate was lower by `share` than it had been before.
  struct Fall {
    double share = 0;
    double from_seconds = 0;
    double to_seconds = 0;
  };
  // A stretch of kLater slices is held to one of kEarlier. With fewer slices, there is no result.
  static constexpr ptrdiff_t kEarlier = 5;
  static constexpr ptrdiff_t kLater = 9;
  static constexpr ptrdiff_t kFewestSlices = kEarlier + kLater;
  std::optional<Fall> deepest_fall() const;

 private:
  // This is the index of the slice that is under way at that time.
  ptrdiff_t slice_at(double seconds) const;

  Certificate::RateCurve curve_;
  std::vector<double> own_rates_;
  double warm_rate_;
  double slow_seconds_ = 0;
  double scatter_;
};

// This is the factor by which a time may grow before it counts. Where times scatter, as they do on
// a shared processor, their level also drifts by a few times as much. No scatter excuses a rate
// that is halved.
double allowed_slowdown(double threshold, double scatter);

}  // namespace opgauge
