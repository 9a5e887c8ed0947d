#include "analysis/acceptance/load_rates.h"

#include <algorithm>

#include "base/statistics.h"

namespace opgauge {

LoadRates::LoadRates(const CardRecord& card, size_t kernel) {
  const CardRecord::LoadKernel& described = card.load_kernels[kernel];
  curve_ = {described.case_id, described.is_a_product ? "TFLOP/s" : "GB/s"};
  const double work = described.work / (described.is_a_product ? 1e6 : 1e3);
  std::vector<double> scatters;
  double seconds = 0;
  for (const LoadSlice& slice : card.load) {
    const LoadSlice::Kernel& times = slice.kernels[kernel];
    curve_.seconds.push_back(seconds += slice.seconds);
    curve_.rates.push_back(work / times.mean_us);
    // A card works on while its worker waits, so the wait never counts for more than the median.
    own_rates_.push_back(work / std::max(times.median_us, times.mean_us * (1 - times.host_wait)));
    scatters.push_back(times.median_us / times.fast_us - 1);
  }
  scatter_ = median(scatters);
}

double LoadRates::warm_median(const std::vector<double>& rates) const {
  const auto middle = std::ranges::lower_bound(curve_.seconds, curve_.seconds.back() / 2);
  return median({rates.begin() + (middle - curve_.seconds.begin()), rates.end()});
}

// Each stretch is held to the best that came before it. Trimmed means forgive one odd slice.
std::optional<LoadRates::Fall> LoadRates::deepest_fall() const {
  constexpr ptrdiff_t kEarlier = 5;
  constexpr ptrdiff_t kLater = 9;
  if (std::ssize(own_rates_) < kEarlier + kLater) return std::nullopt;
  double best = 0;
  Fall deepest;
  for (ptrdiff_t first = kEarlier; first + kLater <= std::ssize(own_rates_); ++first) {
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
