// These tests try the search for changes on synthetic series.
#include "analysis/change_points.h"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <numbers>

#include "base/hash.h"

namespace opgauge {
namespace {

// One night in thirty is disturbed, and takes up to twice as long.
std::vector<LevelChange> changes_in(uint64_t seed, size_t nights, double noise,
                                    const std::function<double(double)>& time_of) {
  uint64_t draws = 0;
  const auto uniform = [&] { return (double(random_word(seed, draws++) >> 11) + 0.5) * 0x1p-53; };
  std::vector<double> values(nights);
  for (size_t night = 0; night < nights; ++night) {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    values[night] = std::log(time_of(double(night))) +
                    noise * radius * std::cos(2 * std::numbers::pi * uniform());
    if (uniform() < 1.0 / 30) values[night] += std::log1p(uniform());
  }
  return find_level_changes(values, std::log(1.05), 0).lasting;
}

int count_of_200(const std::function<bool(uint64_t)>& holds) {
  int count = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) count += holds(seed) ? 1 : 0;
  return count;
}

TEST(ChangePoints, NoiseAloneSeldomGivesAChange) {
  for (const size_t nights : {10, 30, 365}) {
    const auto alarms = [&](uint64_t seed) {
      return !changes_in(seed, nights, 0.05, [](double) { return 1; }).empty();
    };
    EXPECT_LE(count_of_200(alarms), 6) << nights;
  }
}

TEST(ChangePoints, AStepIsFoundOnceAndWithinANight) {
  const auto is_found = [](uint64_t seed) {
    const auto changes =
        changes_in(seed, 100, 0.02, [](double night) { return night >= 60 ? 1.1 : 1; });
    return changes.size() == 1 && !changes[0].is_creep() && changes[0].first >= 59 &&
           changes[0].first <= 61;
  };
  EXPECT_GE(count_of_200(is_found), 180);
}

TEST(ChangePoints, ACreepFarBelowTheNoiseIsFoundAsOne) {
  const auto is_found = [](uint64_t seed) {
    const auto changes =
        changes_in(seed, 200, 0.02, [](double night) { return std::pow(1.001, night); });
    return changes.size() == 1 && changes[0].is_creep() &&
           changes[0].after - changes[0].before > 0.1;
  };
  EXPECT_GE(count_of_200(is_found), 180);
}

}  // namespace
}  // namespace opgauge
