// The series is split into levels by PELT, from Killick, Fearnhead and Eckley, "Optimal detection
// of changepoints with a linear computational cost" (2012), with the cost of a change in the mean.
#include "analysis/change_points.h"

#include <algorithm>
#include <cmath>

#include "base/statistics.h"

namespace opgauge {
namespace {

using Values = std::span<const double>;

// Neighbours mostly share their level and their slope, so their differences show the noise alone.
double noise_of(Values values) {
  std::vector<double> gaps(values.size() - 1);
  for (size_t i = 0; i < gaps.size(); ++i) gaps[i] = values[i + 1] - values[i];
  const double slope = median(gaps);
  for (double& gap : gaps) gap = std::abs(gap - slope);
  // For normal noise, three quarters of the gaps are within this many deviations.
  constexpr double kUpperQuartile = 1.627;
  return quantile(std::move(gaps), 0.75) / kUpperQuartile;
}

// A value far from the median of its five neighbours is replaced by that median, as in Hampel's
// filter. So one or two disturbed runs make no level.
std::vector<double> without_spikes(Values values, double noise) {
  constexpr size_t kWindow = 2 * kShortestLevel - 1;
  std::vector<double> result(values.begin(), values.end());
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t start = std::min(i - std::min(i, kWindow / 2), values.size() - kWindow);
    const Values window = values.subspan(start, kWindow);
    const double centre = median({window.begin(), window.end()});
    if (std::abs(values[i] - centre) > 3 * noise) result[i] = centre;
  }
  return result;
}

// The result has the start of each level, and then the number of values.
std::vector<size_t> split_into_levels(Values values, double penalty) {
  const size_t count = values.size();
  std::vector<double> sums(count + 1);
  for (size_t i = 0; i < count; ++i) sums[i + 1] = sums[i] + values[i] - values[0];
  // The squared error of a level is its sum of squares, which no split changes, plus this.
  const auto cost = [&](size_t start, size_t end) {
    return -std::pow(sums[end] - sums[start], 2) / double(end - start);
  };
  std::vector<double> best(count + 1, HUGE_VAL);
  std::vector<size_t> last_start(count + 1);
  std::vector<size_t> starts;
  best[0] = 0;
  for (size_t end = kShortestLevel; end <= count; ++end) {
    // The latest start is the first that could take the place of a pruned one.
    const size_t latest = end - kShortestLevel;
    std::erase_if(starts,
                  [&](size_t start) { return best[start] + cost(start, latest) > best[latest]; });
    if (std::isfinite(best[latest])) starts.push_back(latest);
    for (const size_t start : starts) {
      const double total = best[start] + cost(start, end) + penalty;
      if (total >= best[end]) continue;
      best[end] = total;
      last_start[end] = start;
    }
  }
  std::vector<size_t> bounds = {count};
  while (bounds.back() > 0) bounds.push_back(last_start[bounds.back()]);
  std::ranges::reverse(bounds);
  return bounds;
}

// The values lie evenly round a border. It is sharp if a step explains them clearly better than a
// line.
bool is_sharp(Values values, double noise) {
  const double middle = double(values.size() - 1) / 2;
  double by_step = 0;
  double by_line = 0;
  double squares = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const double offset = double(i) - middle;
    by_step += std::copysign(1, offset) * values[i];
    by_line += offset * values[i];
    squares += offset * offset;
  }
  return by_step * by_step / double(values.size()) >
         by_line * by_line / squares + 2 * noise * noise;
}

std::optional<LevelChange> find_recent_rise(Values raw, Values last_level, double least_rise) {
  const double level = mean(last_level.last(kShortestLevel));
  size_t first = raw.size();
  while (raw.size() - first + 1 < kShortestLevel && raw[first - 1] > level + least_rise) --first;
  if (first == raw.size()) return std::nullopt;
  return LevelChange{first, first, level, mean(raw.subspan(first))};
}

}  // namespace

LevelChanges find_level_changes(Values raw, double least_change, double least_noise) {
  // This is the chance that pure noise gives a series any change.
  constexpr double kSignificance = 0.002;
  // A coarse clock can give the same time in every run, which does not make it exact.
  constexpr double kFinestNoise = 1e-3;
  if (raw.size() < 2 * kShortestLevel) return {};
  const auto count = static_cast<double>(raw.size());
  const double noise = std::max({noise_of(raw), least_noise, kFinestNoise});
  const std::vector<double> cleaned = without_spikes(raw, noise);
  const Values values = cleaned;
  // A split gains the square of its t statistic, in units of the noise.
  const double critical = Estimate{0, noise, count - 2}.margin(1 - kSignificance / count);
  const std::vector<size_t> bounds = split_into_levels(values, critical * critical);

  const auto level = [&](size_t i) { return values.subspan(bounds[i], bounds[i + 1] - bounds[i]); };
  std::vector<LevelChange> changes;
  bool extends_a_creep = false;
  for (size_t i = 1; i + 1 < bounds.size(); ++i) {
    LevelChange change{bounds[i], bounds[i], mean(level(i - 1)), mean(level(i))};
    const double size = change.after - change.before;
    const size_t reach = std::min(level(i - 1).size(), level(i).size());
    const bool sharp = is_sharp(values.subspan(bounds[i] - reach, 2 * reach), noise);
    if (sharp && std::abs(size) > least_change) {
      changes.push_back(change);
      extends_a_creep = false;
      continue;
    }
    // Small or gradual changes in one direction add up to a creep.
    if (extends_a_creep && (changes.back().after > changes.back().before) == (size > 0)) {
      change.first = changes.back().first;
      change.before = changes.back().before;
      changes.pop_back();
    }
    change.last = sharp ? bounds[i] : bounds[i] + reach - 1;
    changes.push_back(change);
    extends_a_creep = true;
  }
  std::erase_if(changes, [&](const LevelChange& change) {
    return std::abs(change.after - change.before) <= least_change;
  });
  return {changes,
          find_recent_rise(raw, level(bounds.size() - 2), std::max(critical, least_change))};
}

}  // namespace opgauge
