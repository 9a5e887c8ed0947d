#include "analysis/acceptance/load_rates.h"

#include <gtest/gtest.h>

#include <functional>

namespace opgauge {
namespace {

// The load has 100 slices of a second, in which a launch takes 100 us until `change` says
// otherwise.
LoadRates rates_where(const std::function<void(int second, LoadSlice::Kernel&)>& change,
                      double seconds = 1) {
  CardRecord card{.load_kernels = {{.case_id = "mm", .is_a_product = true, .work = 1e10}}};
  for (int second = 0; second < 100; ++second) {
    LoadSlice::Kernel times{.launches = 1000,
                            .mean_us = 100,
                            .median_us = 100,
                            .fast_us = 100,
                            .cycle_median_us = 120,
                            .cycle_wall_us = 120};
    change(second, times);
    card.load.push_back({seconds, seconds, {times}});
  }
  return {card, 0};
}

double fall_where_time_is(const std::function<double(int second)>& time_us) {
  const auto change = [&](int second, LoadSlice::Kernel& times) {
    times.mean_us = times.median_us = times.fast_us = time_us(second);
  };
  return rates_where(change).deepest_fall().value().share;
}

TEST(LoadRates, AFallIsFoundEarlyLateSlowlyOrForAWhile) {
  EXPECT_DOUBLE_EQ(fall_where_time_is([](int second) { return second < 7 ? 100 : 1000; }), 0.9);
  EXPECT_DOUBLE_EQ(fall_where_time_is([](int second) { return second < 92 ? 100 : 200; }), 0.5);
  EXPECT_DOUBLE_EQ(fall_where_time_is([](int second) { return second / 10 == 4 ? 200 : 100; }),
                   0.5);
  EXPECT_NEAR(fall_where_time_is([](int second) { return 100 + second; }), 0.48, 0.01);
}

TEST(LoadRates, ARiseOrOneOddSliceIsNoFall) {
  EXPECT_EQ(fall_where_time_is([](int second) { return second < 20 ? 300 : 100; }), 0);
  EXPECT_EQ(fall_where_time_is([](int second) { return second == 50 ? 900 : 100; }), 0);
  EXPECT_EQ(fall_where_time_is([](int second) { return second == 50 ? 10 : 100; }), 0);
}

TEST(LoadRates, RareStallsCountUnlessTheHostKeptTheWorkerWaiting) {
  for (const double wait : {0.0, 0.75, 0.99}) {
    const LoadRates rates = rates_where([&](int second, LoadSlice::Kernel& times) {
      if (second < 30) return;
      times.mean_us = 400;
      times.host_wait = wait;
    });
    EXPECT_DOUBLE_EQ(rates.deepest_fall().value().share, wait == 0 ? 0.75 : 0);
    EXPECT_DOUBLE_EQ(rates.warm_rate(), 25);
  }
}

TEST(LoadRates, AMomentOfBoostIsNoFall) {
  const auto boost = [](int slice, LoadSlice::Kernel& times) {
    if (slice < 6) times.mean_us = times.median_us = times.fast_us = 70;
  };
  EXPECT_EQ(rates_where(boost, 0.25).deepest_fall().value().share, 0);
}

TEST(LoadRates, SlowTimeIsCountedByEitherClock) {
  const auto throttle_for_a_while = [](int second, LoadSlice::Kernel& times) {
    if (second % 25 == 24) times.mean_us = times.median_us = 1000;
  };
  EXPECT_EQ(rates_where(throttle_for_a_while).slow_seconds(), 4);
  EXPECT_LT(rates_where(throttle_for_a_while).warm_rate(), 97);
  const auto starve = [](int second, LoadSlice::Kernel& times) {
    if (second >= 90) times.cycle_wall_us = 1200;
  };
  EXPECT_EQ(rates_where(starve).slow_seconds(), 10);
}

TEST(LoadRates, NoScatterExcusesHalfTheRate) {
  EXPECT_DOUBLE_EQ(allowed_slowdown(0.25, 0), 1.25);
  EXPECT_GT(allowed_slowdown(0.25, 0.05), 1.25);
  EXPECT_LT(allowed_slowdown(0.25, 100), 2);
}

}  // namespace
}  // namespace opgauge
