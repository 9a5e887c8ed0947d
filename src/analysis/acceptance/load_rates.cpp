#include "analysis/acceptance/load_rates.h"

#include <algorithm>

#include "base/statistics.h"

namespace opgauge {

LoadRates::LoadRates(const CardRecord& card, size_t kernel) {
  const CardRecord::LoadKernel& described = card.load_kernels[kernel];
  curve_ = {described.case_id, described.is_a_product ? "TFLOP/s" : "GB/s"};
  const double work = described.work / (described.is_a_product ? 1e6 : 1e3);
  std::vector<double> scatters;
  std::vector<double> paces;
  double seconds = 0;
  for (const LoadSlice& slice : card.load) {
    const LoadSlice::Kernel& times = slice.kernels[kernel];
    curve_.seconds.push_back(seconds += slice.seconds);
    curve_.rates.push_back(work / times.mean_us);
    // A card works on while its worker waits, so the wait never counts for more than the median.
    const double own_share = 1 - times.host_wait;
    own_rates_.push_back(work / std::max(times.median_us, times.mean_us * own_share));
    paces.push_back(1 / std::max(times.cycle_median_us, times.cycle_wall_us * own_share));
    scatters.push_back(times.median_us / times.fast_us - 1);
  }
  scatter_ = median(scatters);

  const double best_rate = std::ranges::max(own_rates_);
  const double best_pace = std::ranges::max(paces);
  for (size_t i = 0; i < paces.size(); ++i) {
    if (3 * own_rates_[i] < best_rate || 3 * paces[i] < best_pace)
      slow_seconds_ += card.load[i].seconds;
  }

  double warm_seconds = 0;
  double warm_work = 0;
  for (size_t i = slice_at(seconds / 2); i < card.load.size(); ++i) {
    warm_seconds += card.load[i].seconds;
    warm_work += card.load[i].seconds * curve_.rates[i];
  }
  warm_rate_ = warm_work / warm_seconds;
}

ptrdiff_t LoadRates::slice_at(double seconds) const {
  return std::ranges::lower_bound(curve_.seconds, seconds) - curve_.seconds.begin();
}

double LoadRates::own_warm_rate() const {
  return median({own_rates_.begin() + slice_at(curve_.seconds.back() / 2), own_rates_.end()});
}

// Each stretch is held to the best that came before it. Trimmed means forgive one odd slice.
std::optional<LoadRates::Fall> LoadRates::deepest_fall() const {
  if (std::ssize(own_rates_) < kFewestSlices) return std::nullopt;
  // A sound card may boost for a moment, until its power limit takes hold.
  constexpr double kBoostSeconds = 2;
  const ptrdiff_t boosted = std::min(slice_at(std::min(kBoostSeconds, curve_.seconds.back() / 10)),
                                     std::ssize(own_rates_) - kFewestSlices);
  double best = 0;
  Fall deepest;
  for (ptrdiff_t first = boosted + kEarlier; first + kLater <= std::ssize(own_rates_); ++first) {
    const auto rate = own_rates_.begin() + first;
    best = std::max(best, centre_of({rate - kEarlier, rate}));
    const double share = 1 - centre_of({rate, rate + kLater}) / best;
    if (share > deepest.share)
      deepest = {share, curve_.seconds[first - 1], curve_.seconds[first + kLater - 1]};
  }
  return deepest;
}

double allowed_slowdown(double threshold, double scatter) {
  constexpr double kDriftPerScatter = 5;
  constexpr double kMostByScatter = 1.8;
  return std::max(1 + threshold,
                  std::min(1 + threshold + kDriftPerScatter * scatter, kMostByScatter));
}

}  // namespace opgauge
