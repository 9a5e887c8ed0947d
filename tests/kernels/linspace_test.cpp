#include <algorithm>
#include <cmath>
#include <set>

#include "harness.h"

namespace aclnn::test {
namespace {

ACLNN_TEST_ON_EACH_TARGET(Linspace);

const DTypes kIntegers = {ACL_UINT8, ACL_INT8, ACL_INT16, ACL_INT32, ACL_INT64};

// An end is passed as fp64 if that holds it, and otherwise as int64.
struct Line {
  Number start;
  Number end;
  int64_t steps;
};

Scalar as_scalar(Number value) {
  return {identical(round_to(ACL_DOUBLE, value), value) ? ACL_DOUBLE : ACL_INT64, value};
}

Numbers linspace_of(aclDataType dtype, const Line& line) {
  const Tensor out = Tensor::empty(dtype, line.steps);
  linspace(as_scalar(line.start), as_scalar(line.end), line.steps, out).run();
  return out.read();
}

struct Term {
  int64_t index;
  Number value;
  Number truncated;
};

Term exact_term(const Line& line, int64_t index) {
  constexpr mpfr_prec_t kAnyTwoDoubles = 2300;
  const int64_t intervals = std::max<int64_t>(line.steps - 1, 1);
  Exact term(line.start, kAnyTwoDoubles);
  Exact from_end(line.end, kAnyTwoDoubles);
  mpfr_mul_si(term.get(), term.get(), intervals - index, MPFR_RNDN);
  mpfr_mul_si(from_end.get(), from_end.get(), index, MPFR_RNDN);
  mpfr_add(term.get(), term.get(), from_end.get(), MPFR_RNDN);
  mpfr_div_si(term.get(), term.get(), intervals, MPFR_RNDN);
  const Number value = term.number();
  mpfr_trunc(term.get(), term.get());
  return {index, value, term.number()};
}

// A few hundred, among them the ends and those on either side of zero.
std::vector<Term> sample_terms(const Line& line, const Numbers& results) {
  std::set<int64_t> indexes = {line.steps - 1};
  for (int64_t i = 0; i < line.steps; i += line.steps / 300 + 1) indexes.insert(i);
  for (int64_t i = 1; i < line.steps; ++i) {
    if (std::signbit(results[i - 1]) != std::signbit(results[i])) indexes.insert({i - 1, i});
  }
  std::vector<Term> terms;
  terms.reserve(indexes.size());
  for (const int64_t index : indexes) terms.push_back(exact_term(line, index));
  return terms;
}

bool is_right(aclDataType dtype, const Term& term, Number result) {
  if (is_float(dtype))
    return ulp_error(dtype, result, term.value) <= 1 && (term.value != 0 || result == 0);
  const bool fits = std::abs(term.truncated) <= 0x1p63L &&
                    decode(dtype, encode(dtype, term.truncated)) == term.truncated;
  return !fits || result == term.truncated;
}

void expect_right(const Line& line) {
  const std::vector<Term> terms = sample_terms(line, linspace_of(ACL_DOUBLE, line));
  for (const DTypes& group : {kFloats, kIntegers}) {
    for (const aclDataType dtype : group) {
      const Numbers results = linspace_of(dtype, line);
      for (const Term& term : terms) {
        ASSERT_TRUE(is_right(dtype, term, results[term.index]))
            << "dtype " << dtype << std::hexfloat << ", " << line.start << " to " << line.end
            << " in " << line.steps << ": term " << term.index << " is " << results[term.index]
            << ", not " << term.value;
      }
    }
  }
}

TEST_P(Linspace, IsRightAtAnyLength) {
  for (const int64_t steps : {1, 2, 3, 63, 64, 65, 1000, 40001}) expect_right({-3, 100, steps});
  expect_right({0.1, -0.2, 30001});
  expect_right({7, 7, 200});
}

TEST_P(Linspace, OneStepIsTheStartWhateverTheEnd) {
  for (const aclDataType dtype : kIntegers) {
    for (const Number end : {HUGE_VALL, -HUGE_VALL, std::nanl("")}) {
      EXPECT_EQ(linspace_of(dtype, {3, end, 1}), Numbers{3}) << dtype << " to " << end;
    }
  }
}

TEST_P(Linspace, AWholeTermNeverComesOutOneShort) {
  for (const int64_t parts : {3, 7, 49, 98}) {
    expect_right({0, 3, 3 * parts + 1});
    expect_right({1, -2, 3 * parts + 1});
    expect_right({0x1p45L, 0x1p45L + 3, 3 * parts + 1});
  }
  expect_right({0.5, 100.5, 201});
}

TEST_P(Linspace, ATermJustShortOfWholeIsTruncated) {
  expect_right({-0x1p-1074L, 100, 101});
  expect_right({-100, 1e-30, 101});
  expect_right({1 - 0x1p-53L, 1 - 0x1p-53L, 70});
  expect_right({0.1, 10.1, 101});
}

TEST_P(Linspace, Int64EndsKeepAllTheirBits) {
  expect_right({0x1p62L + 1, 0x1p62L + 200, 200});
  expect_right({-0x1p63L, 0x1p63L - 1, 257});
  expect_right({0x1p63L - 1, -0x1p63L + 2, 3});
  expect_right({0.25, 0x1p60L + 1, 77});
}

TEST_P(Linspace, CancellingEndsLoseNothing) {
  expect_right({-1e300, 1e300, 101});
  expect_right({-0.1, 0.2, 301});
  expect_right({-0x1p60L, 0x1p61L + 7, 4});
  expect_right({-largest(ACL_DOUBLE), largest(ACL_DOUBLE), 2});
  expect_right({-largest(ACL_DOUBLE), largest(ACL_DOUBLE), 8});
  expect_right({-1e-310, 3e-308, 999});
  expect_right({1e-300, 1e300, 9});
}

TEST_P(Linspace, RandomLinesAreRight) {
  Random random(1);
  const auto any_end = [&] {
    const auto digits = static_cast<Number>(static_cast<int64_t>(random()) >> (11 + random() % 53));
    return std::ldexp(digits, static_cast<int>(random() % 70) - 60);
  };
  for (int round = 0; round < 100; ++round) {
    expect_right({any_end(), any_end(), static_cast<int64_t>(1 + random() % 130)});
  }
}

TEST_P(Linspace, FloatingEndsAreTheScalarsThemselves) {
  EXPECT_TRUE(all_identical(linspace_of(ACL_FLOAT16, {-0.0, 1, 2}), {-0.0, 1}));
  // By way of fp64 this end would be a tie, and round down.
  EXPECT_EQ(linspace_of(ACL_FLOAT, {0, 0x1p60L + 0x1p36L + 1, 2})[1], 0x1p60L + 0x1p37L);
  for (const aclDataType dtype : kFloats) {
    EXPECT_TRUE(all_identical(linspace_of(dtype, {1, kInf, 3}), {1, kInf, kInf}));
    EXPECT_TRUE(all_identical(linspace_of(dtype, {-kInf, kInf, 3}), {-kInf, kNan, kInf}));
    EXPECT_TRUE(all_identical(linspace_of(dtype, {2, kNan, 1}), {2}));
  }
  EXPECT_EQ(linspace_of(ACL_INT32, {2.5, kNan, 1}), Numbers{2});
}

TEST_P(Linspace, EndsMayBeOfAnyRealType) {
  for (const aclDataType dtype : kReals) {
    const Tensor out = Tensor::empty(ACL_FLOAT, 3);
    linspace(Scalar(dtype, 1), Scalar(ACL_INT8, -2), 3, out).run();
    EXPECT_EQ(out.read(), (Numbers{1, -0.5, -2}));
  }
}

TEST_P(Linspace, FillsAnyViewInRowMajorOrderWithTheSameValues) {
  const std::vector<View> views = {
      {{70, 301}, {1, 70}, 3}, {{70, 301}, {310, 1}}, {{9001}, {3}}, {{900, 2, 2}, {12, 3, 1}}};
  for (const View& view : views) {
    const Line line{-3.1, 14, std::ssize(view.offsets())};
    for (const aclDataType dtype : {ACL_INT8, ACL_INT64, ACL_FLOAT16, ACL_BF16, ACL_DOUBLE}) {
      const Tensor out(dtype, view);
      linspace(as_scalar(line.start), as_scalar(line.end), line.steps, out).run();
      EXPECT_TRUE(all_identical(out.read(), linspace_of(dtype, line)));
      EXPECT_TRUE(out.gaps_hold_junk());
    }
  }
}

}  // namespace
}  // namespace aclnn::test
