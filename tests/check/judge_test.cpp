#include "check/judge.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <algorithm>
#include <span>
#include "check/element_error.h"
#include "golden/model.h"
#include "ops/cases.h"

namespace opgauge {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;

constexpr double kInf = HUGE_VAL;
using enum Tolerance::Profile;

auto error_in(DType output, Tolerance::Profile profile, bool saturates = false) {
  return
      [measure = ErrorMeasure<double>(output, saturates, profile)](
          double result, const Expected<double>& expected) { return measure.of(result, expected); };
}

constexpr double kAtRisk = 777;  // A step may overflow on the way to this value.

// This model expects what it is told to, whatever the inputs.
struct ScriptedModel {
  std::span<const double> values;
  double bound;

  template <class Real>
  Expected<Real> operator()(const Element<Real>& element) const {
    const double value = values[element.index];
    return {value, bound / 2, bound, trait_if(value == kAtRisk, kMayOverflow)};
  }
};

ValueCheck judge(const std::vector<float>& results, const std::vector<double>& expected,
                 const char* tolerance = "formula", double bound = 1e-6,
                 const std::string& op = "sinc") {
  const Case test_case =
      case_from_id(op + "/fp32/" + std::to_string(results.size()) + "/out.dtype=fp32");
  const ReferenceVariant variant =
      make_variant(ScriptedModel{expected, bound}, ScriptedModel{expected, 4 * bound});
  const auto judge = make_judge(test_case, test_case.first_output(), 1, *variant.golden,
                                {parse_tolerance(tolerance)});
  // The blocks come backwards, do not fill a vector, and use two slots.
  constexpr size_t kStep = 37;
  for (size_t block = (results.size() + kStep - 1) / kStep; block-- > 0;) {
    const auto rest = std::span(results).subspan(block * kStep);
    judge->add({static_cast<int64_t>(block * kStep), std::min(kStep, rest.size()),
                std::as_bytes(rest).data(), block % 2});
  }
  return judge->conclude();
}

// sinc(0.5) is 2 / pi, which lies 0.354 ULP below the nearest double.
TEST(Judge, MeasuresAnFp64SincFromItsExactValue) {
  const Case test_case = case_from_id("sinc/fp64/1/data=constant(0.5)");
  const auto golden = sinc_variants(test_case).front().golden;
  const auto check = [&](int ulps) {
    const double result = 2 * std::numbers::inv_pi + ulps * 0x1p-53;
    const auto judge = make_judge(test_case, test_case.first_output(), 1, *golden, {{kStrict}});
    judge->add({0, 1, reinterpret_cast<const std::byte*>(&result)});
    return judge->conclude();
  };
  EXPECT_NEAR(check(0).accuracy.max_ulp.value(), 0.354, 0.002);
  EXPECT_EQ(check(0).accuracy.worst.value().expected, "0.6366197723675813431");
  EXPECT_EQ(check(-4).verdict(), Verdict::kPass);
  EXPECT_EQ(check(4).verdict(), Verdict::kFail);
}

// Here sinc rounds to 1, but lies in the binade below, where an ULP is 2^-53.
TEST(Judge, TakesTheUlpOfAnFp64SincFromTheBinadeOfItsExactValue) {
  const Case test_case = case_from_id("sinc/fp64/1/data=constant(2e-9)");
  const auto golden = sinc_variants(test_case).front().golden;
  const double result = 1 - 6 * 0x1p-53;
  const auto judge = make_judge(test_case, test_case.first_output(), 1, *golden, {{kStrict}});
  judge->add({0, 1, reinterpret_cast<const std::byte*>(&result)});
  EXPECT_NEAR(judge->conclude().accuracy.max_ulp.value(), 5.94, 0.01);
  EXPECT_EQ(judge->conclude().verdict(), Verdict::kFail);
}

TEST(ErrorMeasure, HasExplicitRulesForWhatIsNotFinite) {
  const auto error = error_in(DType::kFp16, kFormula);
  EXPECT_EQ(error(NAN, {NAN}), 0);
  EXPECT_EQ(error(NAN, {1}), kInf);
  EXPECT_EQ(error(kInf, {NAN}), kInf);
  EXPECT_EQ(error(kInf, {kInf}), 0);
  EXPECT_EQ(error(-kInf, {kInf}), kInf);
  EXPECT_EQ(error(65504, {kInf}), kInf);
  EXPECT_EQ(error(kInf, {1e6}), 0);
  EXPECT_EQ(error(kInf, {65504}), 16);
  EXPECT_EQ(error(-kInf, {.value = kInf, .traits = kAnyNonFinite}), 0);
  EXPECT_EQ(error(0, {.value = kInf, .traits = kAnyNonFinite}), kInf);
}

TEST(ErrorMeasure, OnlyStrictMindsTheSignOfZero) {
  const Expected<double> zero{.value = 0, .traits = kSignedZero};
  EXPECT_EQ(error_in(DType::kFp32, kFormula)(-0.0, zero), 0);
  EXPECT_EQ(error_in(DType::kFp32, kStrict)(-0.0, zero), kInf);
}

TEST(ErrorMeasure, OnlyStrictMindsWhichNonFiniteValueALerpGives) {
  const Expected<double> end{.value = kInf, .traits = kAnyNonFinite | kExactInfinity};
  EXPECT_EQ(error_in(DType::kFp32, kFormula)(NAN, end), 0);
  EXPECT_EQ(error_in(DType::kFp32, kStrict)(NAN, end), kInf);
  EXPECT_EQ(error_in(DType::kFp32, kStrict)(kInf, end), 0);
}

TEST(ErrorMeasure, AStepThatMustOverflowLeavesNoFiniteResult) {
  const Expected<double> huge{.value = 1e50, .traits = kOverflows};
  EXPECT_EQ(error_in(DType::kComplex64, kFormula)(NAN, huge), 0);
  EXPECT_EQ(error_in(DType::kComplex64, kFormula)(0, huge), kInf);
  EXPECT_EQ(error_in(DType::kComplex64, kTorch)(NAN, huge), kInf);
}

TEST(ErrorMeasure, WhatCannotBeNegativeIsNotNearANegativeResult) {
  const Expected<double> power{.value = 1, .traits = kNeverNegative};
  EXPECT_EQ(error_in(DType::kBf16, kFormula)(-1, power), kInf);
  EXPECT_EQ(error_in(DType::kBf16, kFormula)(-0.0, power), 1);
  EXPECT_EQ(error_in(DType::kBf16, kTorch)(-1, power), 2);
}

TEST(ErrorMeasure, SaturationExcusesOnlyOverflowAndNan) {
  const auto error = error_in(DType::kFp16, kFormula, true);
  EXPECT_EQ(error(65504, {1e6}), 0);
  EXPECT_EQ(error(0, {NAN}), 0);
  EXPECT_GT(error(-65504, {1e6}), 1e6);
  EXPECT_EQ(error(65504, {65000}), 504);
  EXPECT_EQ(error(1, {NAN}), kInf);
}

TEST(Judge, ANanInTheGoldenHidesNothing) {
  const ValueCheck found = judge({NAN, 1, 3, NAN}, {NAN, 1, 2, 5});
  EXPECT_EQ(found.accuracy.mismatches, 2);
  EXPECT_EQ(found.accuracy.worst->index, "[3]");
  EXPECT_THAT(found.error, Optional(HasSubstr("gave nan for 5")));
}

TEST(Judge, ReportsErrorsAndTheirHistogram) {
  const Accuracy found = judge({1, 2 + 0x1p-22F, 4 + 0x1.8p-20F, 9}, {1, 2, 4, 8}).accuracy;
  EXPECT_EQ(found.max_ulp, 0x1p20);
  EXPECT_EQ(found.max_abs_err, 1);
  EXPECT_EQ(found.max_rel_err, 0.125);
  EXPECT_NEAR(*found.mare, 0.125, 1e-8);
  EXPECT_NEAR(*found.mere, 0.125 / 4, 1e-6);
  EXPECT_THAT(*found.ulp_histogram, ElementsAre(1, 1, 0, 1, 0, 0, 1));
}

TEST(Judge, BlocksAddUpToWhatAPlainLoopFinds) {
  EXPECT_TRUE(rc::check([] {
    const auto offsets = *rc::gen::container<std::vector<int>>(300, rc::gen::inRange(-9, 10));
    const auto powers = *rc::gen::container<std::vector<int>>(300, rc::gen::inRange(-2, 3));
    std::vector<float> results;
    std::vector<double> expected;
    std::vector<double> errors;
    double floored_sum = 0;
    for (size_t i = 0; i < offsets.size(); ++i) {
      expected.push_back(std::ldexp(1.5, powers[i]));
      results.push_back(static_cast<float>(std::ldexp(1.5 + offsets[i] * 0x1p-23, powers[i])));
      errors.push_back(std::abs(results[i] - expected[i]));
      floored_sum += errors[i] / (expected[i] + 1e-7);
    }
    const Accuracy found = judge(results, expected).accuracy;
    const auto worst = std::ranges::max_element(errors);
    const int most_ulps =
        std::abs(std::ranges::max(offsets, {}, [](int n) { return std::abs(n); }));
    RC_ASSERT(found.worst->index == "[" + std::to_string(worst - errors.begin()) + "]");
    RC_ASSERT(found.max_abs_err == *worst);
    RC_ASSERT(found.max_ulp == most_ulps);
    RC_ASSERT(found.max_rel_err == most_ulps * 0x1p-23 / 1.5);
    RC_ASSERT(std::abs(*found.mere - floored_sum / 300) < 1e-18);
    RC_ASSERT(found.mismatches == std::ranges::count_if(errors, [](double e) { return e > 1e-6; }));
    RC_ASSERT(found.ulp_histogram->front() == std::ranges::count(offsets, 0));
  }));
}

TEST(Judge, WithNoBoundNothingIsProved) {
  EXPECT_EQ(judge({1, 7}, {1, 2}, "formula", kUnjudged).verdict(), Verdict::kUnchecked);
  EXPECT_EQ(judge({1, 2}, {1, 2}, "formula", NAN).verdict(), Verdict::kFail);
}

TEST(Judge, APassNeedsHalfOfTheElements) {
  EXPECT_EQ(judge({1, 1, NAN, NAN}, {1, 1, kAtRisk, kAtRisk}).verdict(), Verdict::kPass);
  EXPECT_EQ(judge({1, NAN, NAN}, {1, kAtRisk, kAtRisk}).verdict(), Verdict::kUnchecked);
  EXPECT_EQ(judge({1, NAN, NAN}, {1, kAtRisk, kAtRisk}).grade, std::nullopt);
  EXPECT_EQ(judge({2, NAN, NAN}, {1, kAtRisk, kAtRisk}).verdict(), Verdict::kFail);
  EXPECT_EQ(judge({1, NAN, 5}, {1, kAtRisk, kAtRisk}).verdict(), Verdict::kFail);
}

TEST(Judge, TheWorstBlockSetsTheGrade) {
  const std::vector<std::pair<float, std::optional<Tolerance::Profile>>> grades = {
      {0.4F, kStrict}, {0.9F, kFormula}, {3.9F, kNative}, {4.1F, std::nullopt}};
  for (const char* tolerance : {"strict", "formula", "native", "torch"}) {
    for (const auto& [error, grade] : grades) {
      std::vector<float> results(200, 0);
      results[100] = error;
      EXPECT_EQ(judge(results, std::vector<double>(200, 0), tolerance, 1).grade, grade)
          << tolerance << " " << error;
    }
  }
}

TEST(Judge, ACaseThatAConstantWouldPassIsWeak) {
  EXPECT_TRUE(judge({0, 0}, {1e-7, -1e-7}).accuracy.weak);
  EXPECT_TRUE(judge({NAN, NAN}, {NAN, NAN}).accuracy.weak);
  EXPECT_TRUE(judge({INFINITY, INFINITY}, {1e50, 1e60}).accuracy.weak);
  EXPECT_FALSE(judge({0, 1}, {0, 1}).accuracy.weak);
  EXPECT_FALSE(judge({NAN, 1}, {NAN, 1}).accuracy.weak);
}

// `count` of 200 elements are off by `error`, around an expected `value`.
bool passes(const char* tolerance, double value, double error, size_t count = 200) {
  std::vector<float> results(200, static_cast<float>(value));
  std::fill_n(results.begin(), count, static_cast<float>(value + error));
  return !judge(results, std::vector<double>(200, value), tolerance).error;
}

TEST(Tolerance, EachProfileDrawsItsLineWhereItIsPublished) {
  const std::vector<std::tuple<const char*, double, double, size_t>> lines = {
      {"formula", 0, 1e-6, 1},
      {"strict", 0, 0.5e-6, 1},
      {"native", 0, 4e-6, 1},
      {"torch", 10, 1e-5 + 1.3e-5, 1},
      {"ulp(100)", 1, 100 * 0x1p-23, 1},
      {"rtol(0.1)+atol(1)", 10, 2, 1},
      {"vendor-v1", 1, 10 * 0x1p-13, 1},       // This is the limit on MARE.
      {"vendor-v1", 1, 0x1p-13, 200},          // This is the limit on MERE.
      {"vendor-v2", 1, 0x1p-10 + 0x1p-16, 3},  // Over 1% of the elements are off.
      {"vendor-v2", 1, 0.01, 2},               // This is the cap.
      {"vendor-v2", 0x1p20, 32 * 0x1p-3, 2},   // The cap is 32 ULP here.
      {"vendor-v3", 1, 2 * 0x1p-13, 3}};
  for (const auto& [tolerance, value, line, count] : lines) {
    EXPECT_TRUE(passes(tolerance, value, 0.94 * line, count)) << tolerance << " " << line;
    EXPECT_FALSE(passes(tolerance, value, 1.06 * line, count)) << tolerance << " " << line;
  }
}

TEST(Tolerance, NoneExcusesANanOrAWrongComparison) {
  for (const char* tolerance : {"torch", "vendor-v1", "vendor-v2", "vendor-v3", "rtol(1e308)"}) {
    EXPECT_FALSE(passes(tolerance, 10, NAN, 1)) << tolerance;
    EXPECT_TRUE(judge({1, 1}, {1, 0}, tolerance, 0, "lt_tensor").error) << tolerance;
  }
}

}  // namespace
}  // namespace opgauge
