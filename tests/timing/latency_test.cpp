#include "model/latency.h"

#include <gtest/gtest.h>

namespace opgauge {
namespace {

TEST(Latency, OneDisturbedRoundDoesNotMoveTheMedian) {
  const Latency latency =
      summarize({{{9, 10, 11}, {4}, {1}}, {{10, 12, 14}, {5}, {2}}, {{90, 100, 110}, {50}, {3}}},
                {24'000, 6e6});
  EXPECT_EQ(latency.median_us, 12);
  EXPECT_EQ(latency.min_us, 9);
  EXPECT_DOUBLE_EQ(latency.p95_us, 106);
  EXPECT_DOUBLE_EQ(*latency.noise_pct, 100 * 1.4826 * 2 / 12);
  EXPECT_EQ(latency.samples, 9);
  EXPECT_EQ(latency.prepare_us, 2);
  EXPECT_EQ(latency.gbps, 2);
  EXPECT_DOUBLE_EQ(*latency.roof_gbps, 4.8);
  EXPECT_EQ(latency.tflops, 0.5);
}

TEST(Latency, WhatWasNotMeasuredIsAbsent) {
  const Latency latency = summarize({{{3}, {}, {1}}}, {});
  EXPECT_FALSE(latency.noise_pct);
  EXPECT_FALSE(latency.gbps);
  EXPECT_FALSE(latency.roof_gbps);
  EXPECT_FALSE(latency.tflops);
}

}  // namespace
}  // namespace opgauge
