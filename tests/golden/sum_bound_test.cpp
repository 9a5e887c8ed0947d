// The bound on a sum must hold every order and rounding that docs/sums.md names, and little more.
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "golden/tensor/sums.h"

namespace opgauge::sum_bound_test {
namespace {

using Floats = std::vector<float>;

float truncated(double x) {
  const auto nearest = static_cast<float>(x);
  return std::abs(nearest) > std::abs(x) ? std::nextafter(nearest, 0.0F) : nearest;
}

float tree(std::span<const float> terms) {
  const size_t half = terms.size() / 2;
  return half == 0 ? terms[0] : tree(terms.first(half)) + tree(terms.subspan(half));
}

Floats sums_in_every_way(Floats terms, std::mt19937& random) {
  const auto truncating = [](float sum, float term) { return truncated(double(sum) + term); };
  Floats lanes(16);
  for (size_t i = 0; i < terms.size(); ++i) lanes[i % lanes.size()] += terms[i];
  Floats sums = {tree(terms), tree(lanes), std::accumulate(terms.rbegin(), terms.rend(), 0.0F)};
  for (int order = 0; order < 2; ++order) {
    sums.push_back(std::accumulate(terms.begin(), terms.end(), 0.0F));
    sums.push_back(std::accumulate(terms.begin(), terms.end(), 0.0F, truncating));
    std::ranges::shuffle(terms, random);
  }
  return sums;
}

Cell<double> bound_of(const Floats& terms) {
  FloatSum<double> sum(kFp32Format, SumUse::kResult);
  for (const float term : terms) sum.add(Cell<double>::point(term));
  return sum.result();
}

TEST(SumBound, HoldsEveryOrderAndIsNearlyReached) {
  std::mt19937 random(1);  // NOLINT(*-msc*,*-random-generator-seed): the test must repeat.
  std::uniform_real_distribution<float> unit(-1, 1);
  const std::map<std::string, std::function<float()>> kinds = {
      {"centred", [&] { return 5 * unit(random); }},
      {"positive", [&] { return 1 + unit(random); }},
      {"constant", [] { return 0.1F; }},
      {"wide", [&] { return unit(random) * std::exp2(20 * unit(random)); }},
      {"sorted", [&] { return 5 * unit(random); }}};
  for (const auto& [kind, draw] : kinds) {
    double nearest = 0;
    for (const size_t count : {2, 3, 7, 64, 1000, 20000}) {
      for (size_t trial = 0; trial < std::min<size_t>(40000 / count, 500); ++trial) {
        Floats terms(count);
        std::ranges::generate(terms, draw);
        if (kind == "sorted") std::ranges::sort(terms);
        const Cell<double> bound = bound_of(terms);
        for (const float sum : sums_in_every_way(terms, random)) {
          ASSERT_LE(std::abs(sum - bound.value), bound.radius()) << kind << " " << count;
          if (count >= 64)
            nearest = std::max(nearest, std::abs(sum - bound.value) / bound.radius());
        }
      }
    }
    EXPECT_GT(nearest, 0.15) << kind;
  }
}

TEST(SumBound, DemandsTheExactSumOfSmallIntegersAtAnyLength) {
  std::mt19937 random(1);  // NOLINT(*-msc*,*-random-generator-seed): the test must repeat.
  Floats terms(1 << 20);
  std::ranges::generate(terms, [&] { return random() % 2 == 0 ? 30.0F : -30.0F; });
  EXPECT_EQ(bound_of(terms).radius(), 0);
  // Here the partial sums outgrow 24 bits.
  std::ranges::fill(terms, 31.0F);
  EXPECT_GT(bound_of(terms).radius(), 0);
}

TEST(SumBound, KeepsWhatIsNotFinite) {
  EXPECT_TRUE(bound_of({1, HUGE_VALF, 2}).range.is_just(HUGE_VAL));
  EXPECT_TRUE(std::isnan(bound_of({HUGE_VALF, -HUGE_VALF}).range.low));
  EXPECT_TRUE(bound_of({3e38F, -3e38F, 3e38F}).range.may_be_nan());
  EXPECT_TRUE(bound_of({}).range.is_just(0));
}

}  // namespace
}  // namespace opgauge::sum_bound_test
