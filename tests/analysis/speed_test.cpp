// These tests try the gate's statistics on synthetic samples.
#include "analysis/speed.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/compare.h"
#include "base/hash.h"
#include "base/statistics.h"

namespace opgauge {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

// The times have 3% noise by default. One in twenty is disturbed, and takes up to three times as
// long.
class NoisyMachine {
 public:
  std::vector<double> rounds(size_t count, double time) {
    std::vector<double> times(count);
    for (double& value : times) {
      const double radius = std::sqrt(-2 * std::log(uniform()));
      value = time * std::exp(noise * radius * std::cos(2 * std::numbers::pi * uniform()));
      if (uniform() < 0.05) value *= 1 + 2 * uniform();
    }
    return times;
  }

  SpeedChange against_a_baseline(double ratio, size_t count = 9) {
    const std::vector<double> base = rounds(count, 100);
    return unpaired_change(base, rounds(count, 100 * ratio), rules.threshold).value();
  }

  // The case is sampled as it would be in a run of two builds.
  SpeedChange in_turns(double ratio, size_t cases) {
    std::vector<double> base;
    std::vector<double> now;
    for (int multiple = 1;; multiple *= 2) {
      while (std::ssize(base) < int64_t{10} * multiple) {
        const double drift = 1 + uniform();
        base.push_back(rounds(1, drift).front());
        now.push_back(rounds(1, drift * ratio).front());
      }
      const SpeedChange change = paired_change(base, now, rules.threshold).value();

      if (!needs_more_rounds(change, multiple, cases, rules)) return change;
    }
  }

  // The result counts the failures among 200 sweeps of 20 cases. The first case has the ratio.
  template <class Measure>
  int alarms(Measure measure, double first_ratio, double other_ratio = 1) {
    int count = 0;
    for (int sweep = 0; sweep < 200; ++sweep) {
      std::vector<SpeedChange> changes = {measure(first_ratio)};
      while (changes.size() < 20) changes.push_back(measure(other_ratio));
      std::vector<Speed> speeds;
      for (const SpeedTest& speed_test : test_speeds(changes, rules))
        speeds.push_back(speed_test.speed);
      const bool is_blind =
          first_ratio == 1 &&
          too_many_inconclusive(std::ranges::count(speeds, Speed::kInconclusive), 20, rules);
      count += std::ranges::count(speeds, Speed::kSlower) > 0 || is_blind ? 1 : 0;
    }
    return count;
  }

  GateRules rules;
  double noise = 0.03;

 private:
  double uniform() { return (double(random_word(1, draws_++) >> 11) + 0.5) * 0x1p-53; }
  uint64_t draws_ = 0;
};

Speed speed_of(const std::optional<SpeedChange>& change) {
  return test_speeds(std::array{change.value()}, {}).front().speed;
}

// The expected values are SciPy's, from ttest_ind(a, b, equal_var=False, trim=0.2).
TEST(Statistics, YuensTestAgreesWithSciPy) {
  const Estimate gap =
      difference(trimmed_mean({10.2, 9.1, 11.4, 10.9, 35, 9.8, 10.5}).value(),
                 trimmed_mean({12.2, 11.1, 13.9, 12.5, 2, 12.8, 11.7, 14.6, 12, 13.1}).value());
  EXPECT_NEAR(gap.value / gap.standard_error, 3.63929157663, 1e-9);
  EXPECT_NEAR(gap.degrees_of_freedom, 8.5338240229, 1e-9);
  EXPECT_NEAR(2 * gap.p_above(0), 0.00591181866544, 1e-9);
  EXPECT_NEAR(gap.p_below(gap.value + gap.margin()), 0.025, 1e-9);
}

TEST(Statistics, HolmScalesByRankAndNeverFalls) {
  EXPECT_THAT(
      holm(std::array{0.04, 0.001, 0.03, 0.6}),
      ElementsAre(DoubleNear(0.09, 1e-12), DoubleNear(0.004, 1e-12), DoubleNear(0.09, 1e-12), 0.6));
}

TEST(Speed, TheIntervalHoldsTheTrueRatioNineteenTimesInTwenty) {
  NoisyMachine machine;
  int held = 0;
  for (int backend_run = 0; backend_run < 2000; ++backend_run) {
    const SpeedChange change = machine.against_a_baseline(1.2);
    held += change.low <= 1.2 && change.high >= 1.2 ? 1 : 0;
  }
  EXPECT_NEAR(held, 1900, 40);
}

TEST(Speed, AgainstABaselineFalseAlarmsAreRareAndAQuarterIsCaught) {
  NoisyMachine machine;
  machine.rules = kRulesForStoredRuns;
  const auto measure = [&](double ratio) { return machine.against_a_baseline(ratio, 10); };
  EXPECT_LE(machine.alarms(measure, 1), 2);
  // Ten false alarms are expected at a rate of 5%, with a deviation of 3.
  EXPECT_LE(machine.alarms(measure, 1.05, 1.05), 16) << "every case is right at the threshold";
  EXPECT_GE(machine.alarms(measure, 1.25), 190);
}

TEST(Speed, InTurnsFalseAlarmsAreRareAndATenthIsCaught) {
  NoisyMachine machine;
  const auto measure = [&](double ratio) { return machine.in_turns(ratio, 20); };
  EXPECT_LE(machine.alarms(measure, 1), 2);
  EXPECT_LE(machine.alarms(measure, 1.05, 1.05), 10) << "every case is right at the threshold";
  EXPECT_GE(machine.alarms(measure, 1.1), 190);
}

TEST(Speed, InTurnsAVeryNoisyMachineNeitherAlarmsNorBlinds) {
  NoisyMachine machine;
  machine.noise = 0.2;
  const auto measure = [&](double ratio) { return machine.in_turns(ratio, 20); };
  EXPECT_LE(machine.alarms(measure, 1), 2);
  // Ten false alarms are expected at a rate of 5%, with a deviation of 3.
  EXPECT_LE(machine.alarms(measure, 1.05, 1.05), 16) << "every case is right at the threshold";
  // With this much noise, even the most rounds may miss 10% in a single case.
  EXPECT_GE(machine.alarms(measure, 1.15), 190);
}

TEST(Speed, OneSlowCaseAmongFiftyThousandIsFound) {
  NoisyMachine machine;
  std::vector<SpeedChange> changes(50'000, machine.against_a_baseline(1));
  changes[777] = machine.against_a_baseline(1.5);
  const std::vector<SpeedTest> speed_tests = test_speeds(changes, {});
  EXPECT_EQ(speed_tests[777].speed, Speed::kSlower);
  EXPECT_EQ(std::ranges::count(speed_tests, Speed::kSlower, &SpeedTest::speed), 1);
}

TEST(Speed, ATightIntervalEndsSamplingAndASuspectGetsTheMost) {
  const auto stops_at = [](const SpeedChange& change) {
    int multiple = 1;
    while (needs_more_rounds(change, multiple, 20, {})) multiple *= 2;
    return multiple;
  };
  EXPECT_EQ(stops_at({.ratio = 1, .low = 0.98, .high = 1.02, .is_unchanged = true}), 1);
  EXPECT_EQ(stops_at({.ratio = 2, .low = 1.9, .high = 2.1, .p_slower = 1e-9}), 2);
  const int open = stops_at({.ratio = 1, .low = 0.7, .high = 1.4});
  EXPECT_GT(open, 2);
  EXPECT_GT(stops_at({.ratio = 1.1, .low = 0.7, .high = 1.4}), open);
}

TEST(Speed, EachFindingNeedsItsEvidence) {
  const std::vector<double> base = {100, 101, 99, 100, 102};
  const auto against = [&](const std::vector<double>& now) {
    return speed_of(unpaired_change(base, now, 0.05));
  };
  EXPECT_EQ(against({103, 104, 102, 103, 900}), Speed::kSame);
  EXPECT_EQ(against({80, 81, 79, 80, 82}), Speed::kFaster);
  EXPECT_EQ(against({60, 140, 100, 80, 125}), Speed::kInconclusive);
  EXPECT_EQ(against({200}), Speed::kInconclusive);
  EXPECT_EQ(against({112, 113, 111, 112, 114}), Speed::kSlower);
}

TEST(Speed, ACoarseClockGivesAnswersAndZeroGivesNone) {
  const std::vector<double> seven(5, 7);
  EXPECT_EQ(speed_of(paired_change(seven, seven, 0.05)), Speed::kSame);
  EXPECT_EQ(speed_of(unpaired_change(seven, std::vector<double>(5, 9), 0.05)), Speed::kSlower);
  EXPECT_FALSE(paired_change(std::vector<double>(5, 0), seven, 0.05));
  EXPECT_FALSE(unpaired_change(seven, {}, 0.05));
}

TEST(Sampling, GoesOnWhileATimeIsUncertainButNotForever) {
  const std::vector<double> steady = {100, 101, 99, 100, 102, 98, 100, 101, 99, 900};
  const std::vector<double> scattered = {100, 120, 85, 100, 130, 80, 100, 115, 90, 105};
  EXPECT_FALSE(is_too_uncertain(steady, 1, 0.04));
  EXPECT_TRUE(is_too_uncertain(scattered, 1, 0.04));
  EXPECT_TRUE(is_too_uncertain(scattered, 3, 0.04));
  EXPECT_FALSE(is_too_uncertain(scattered, 4, 0.04));
  EXPECT_FALSE(is_too_uncertain(scattered, 1, 0.25));
  EXPECT_TRUE(is_too_uncertain(std::vector{100.0}, 1, 0.04));
  EXPECT_FALSE(is_too_uncertain(std::vector{100.0}, 1, HUGE_VAL));
}

}  // namespace
}  // namespace opgauge
