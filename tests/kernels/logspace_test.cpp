#include <cmath>

#include "harness.h"

namespace aclnn::test {
namespace {

ACLNN_TEST_ON_EACH_TARGET(LogSpace);

struct Sequence {
  float start;
  float end;
  int64_t steps;
  double base;
};

Number exact_term(const Sequence& sequence, int64_t index) {
  Exact exponent(sequence.start);
  if (index > 0) {
    Exact distance(sequence.end);
    mpfr_sub(distance.get(), distance.get(), exponent.get(), MPFR_RNDN);
    mpfr_mul_si(distance.get(), distance.get(), index, MPFR_RNDN);
    mpfr_div_si(distance.get(), distance.get(), sequence.steps - 1, MPFR_RNDN);
    mpfr_add(exponent.get(), exponent.get(), distance.get(), MPFR_RNDN);
  }
  Exact power(sequence.base, 64);
  mpfr_pow(power.get(), power.get(), exponent.get(), MPFR_RNDN);
  return power.number();
}

Numbers logspace_of(aclDataType dtype, const Sequence& sequence) {
  const Tensor result = Tensor::empty(dtype, sequence.steps);
  logspace(Scalar(ACL_FLOAT, sequence.start), Scalar(ACL_FLOAT, sequence.end), sequence.steps,
           sequence.base, result)
      .run();
  return result.read();
}

// Judges about a thousand terms, the ends and the middle among them.
void expect_within_one_ulp(const Sequence& sequence) {
  std::vector<std::pair<int64_t, Number>> terms;
  for (int64_t i = 0; i < sequence.steps; i += sequence.steps / 1000 + 1)
    terms.emplace_back(i, exact_term(sequence, i));
  for (const int64_t i : {sequence.steps / 2, sequence.steps - 1})
    terms.emplace_back(i, exact_term(sequence, i));
  for (const aclDataType dtype : kNarrowFloats) {
    const Numbers results = logspace_of(dtype, sequence);
    for (const auto& [i, exact] : terms) {
      const bool is_held = identical(round_to(dtype, exact), exact);
      ASSERT_TRUE(is_held ? identical(results[i], exact) : ulp_error(dtype, results[i], exact) <= 1)
          << "dtype " << dtype << ", " << sequence.start << " to " << sequence.end << " in "
          << sequence.steps << ", base " << sequence.base << ": term " << i << " is " << results[i]
          << ", not " << exact;
    }
  }
}

TEST_P(LogSpace, IsWithinOneUlpAtAnyLength) {
  for (const int64_t steps : {1, 2, 3, 63, 64, 65, 1000, 4097, 100001})
    expect_within_one_ulp({-3, 4, steps, 10});
  expect_within_one_ulp({0.1F, -0.2F, 300000, 2.5});
  expect_within_one_ulp({7, 7, 200, 0.5});
}

TEST_P(LogSpace, OverflowsAndUnderflowsGradually) {
  expect_within_one_ulp({-160, 140, 30001, 2});
  expect_within_one_ulp({1500, -1500, 30001, 2});
  expect_within_one_ulp({-1, 1, 9001, 1e300});
  expect_within_one_ulp({-1, 1, 101, 1e-300});
  expect_within_one_ulp({-1e17F, 1e17F, 501, 1 + 0x1p-52});
}

TEST_P(LogSpace, IntegerPowersComeOutExact) {
  expect_within_one_ulp({0, 10, 11, 10});
  expect_within_one_ulp({-149, 127, 277, 2});
  expect_within_one_ulp({0, 15, 15 * 49 + 1, 3});
}

TEST_P(LogSpace, CancellingEndsLoseNothing) {
  expect_within_one_ulp({-1e30F, 1e30F, 10001, 10});
  expect_within_one_ulp({-0x1p100F, 0x1p101F, 4, 10});
  expect_within_one_ulp({-1e6F, 1e6F + 1, 3, 10});
}

TEST(LogSpaceBase, FollowsPowOfTheExactExponent) {
  for (const Number base : {0.0L, -0.0L, 1.0L, -1.0L, -2.0L, -0.5L, kInf, -kInf, kNan}) {
    const auto narrow = static_cast<double>(base);
    expect_within_one_ulp({-3, 3, 7, narrow});
    expect_within_one_ulp({-3, 4, 7 * 49 + 1, narrow});  // steps of 1/49, which no double is
    expect_within_one_ulp({1e-30F, 4, 5, narrow});       // close to integers, but not them
    expect_within_one_ulp({1, 0x1p100F, 4, narrow});     // parity beyond a double's reach
    expect_within_one_ulp({-1e30F, 1e30F, 9, narrow});
    expect_within_one_ulp({3, 9, 1, narrow});
  }
}

TEST(LogSpaceEnds, MayBeInfiniteOrNan) {
  constexpr auto kInfinity = static_cast<float>(kInf);
  EXPECT_TRUE(all_identical(logspace_of(ACL_FLOAT, {1, kInfinity, 3, 2}), {2, kInf, kInf}));
  EXPECT_TRUE(
      all_identical(logspace_of(ACL_FLOAT, {-kInfinity, kInfinity, 3, 2}), {0, kNan, kInf}));
  EXPECT_TRUE(all_identical(logspace_of(ACL_FLOAT, {2, std::nanf(""), 1, 10}), {100}));
  EXPECT_TRUE(all_identical(logspace_of(ACL_FLOAT, {std::nanf(""), 0, 3, 1}), {1, 1, 1}));
}

TEST(LogSpaceEnds, MayDifferInType) {
  const Tensor result = Tensor::empty(ACL_FLOAT, 3);
  logspace(Scalar(ACL_FLOAT16, 1), Scalar(ACL_BF16, 3), 3, 10, result).run();
  EXPECT_EQ(result.read(), (Numbers{10, 100, 1000}));
}

TEST_P(LogSpace, FillsAnyViewInRowMajorOrderWithTheSameValues) {
  const std::vector<View> views = {{{2, 3}, {1, 2}},
                                   {{70, 301}, {1, 70}, 3},
                                   {{70, 301}, {310, 1}},
                                   {{9001}, {3}},
                                   {{500, 3, 5}, {1, 2600, 500}},
                                   {{7, 2, 333}, {700, 5000, 2}},
                                   {{900, 2, 2}, {12, 3, 1}}};
  for (const View& view : views) {
    const auto steps = std::ssize(view.offsets());
    for (const aclDataType dtype : kNarrowFloats) {
      for (const double base : {1.01, 10.0, 1e200}) {
        const Tensor result(dtype, view);
        logspace(Scalar(ACL_FLOAT, -3), Scalar(ACL_FLOAT, 4), steps, base, result).run();
        EXPECT_TRUE(all_identical(result.read(), logspace_of(dtype, {-3, 4, steps, base})));
        EXPECT_TRUE(result.gaps_hold_junk());
      }
    }
  }
}

}  // namespace
}  // namespace aclnn::test
