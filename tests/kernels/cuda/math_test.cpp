// What the operators' suites cannot reach: worst inputs, the GPU's own error, and 2^40 steps.
#include <gtest/gtest.h>

#include "cuda/math/logspace.h"
#include "cuda/math/sinc.h"
#include "numbers.h"

namespace aclnn::cuda {
namespace {

using test::Exact;
using test::Number;
using test::ulp_error;

Number exact_sinc(Number x) {
  if (x == 0) return 1;
  Exact angle(0, 256);
  Exact result(x, 256);
  mpfr_const_pi(angle.get(), MPFR_RNDN);
  mpfr_mul(angle.get(), angle.get(), result.get(), MPFR_RNDN);
  mpfr_sin(result.get(), angle.get(), MPFR_RNDN);
  mpfr_div(result.get(), result.get(), angle.get(), MPFR_RNDN);
  return result.number();
}

TEST(CudaSinc, IsWithinItsBoundAtTheWorstKnownInputs) {
  EXPECT_LE(ulp_error(ACL_FLOAT, sinc(0x1.45936ap+1F), exact_sinc(0x1.45936ap+1F)), 4);
  EXPECT_LE(ulp_error(ACL_DOUBLE, sinc(0x1.5386810020988p+5), exact_sinc(0x1.5386810020988p+5)), 4);
}

template <class T>
void expect_room_for_a_rough_reciprocal(aclDataType dtype) {
  for (uint16_t bits = 0; bits < T::kInfinity; ++bits) {
    const float x = widen(T{bits});
    if (x >= 1024) break;  // all integers from here
    const Number exact = exact_sinc(x);
    // Four times the reciprocal's documented error.
    for (const float factor : {1 - 0x1p-21F, 1 + 0x1p-21F}) {
      ASSERT_LE(ulp_error(dtype, widen(narrow<T>(approximate_sinc(x) * factor)), exact), 0.52) << x;
    }
  }
}

TEST(CudaSinc, LeavesRoomForTheGpusReciprocal) {
  expect_room_for_a_rough_reciprocal<Float16>(ACL_FLOAT16);
  expect_room_for_a_rough_reciprocal<BFloat16>(ACL_BF16);
}

struct Term {
  Number value;
  Number power_of_minus_one;
};

Term exact_term(const Sequence& sequence, int64_t steps, int64_t index) {
  Exact term(sequence.start);
  Exact from_end(sequence.end);
  mpfr_mul_si(term.get(), term.get(), steps - 1 - index, MPFR_RNDN);
  mpfr_mul_si(from_end.get(), from_end.get(), index, MPFR_RNDN);
  mpfr_add(term.get(), term.get(), from_end.get(), MPFR_RNDN);
  mpfr_div_si(term.get(), term.get(), steps - 1, MPFR_RNDN);
  const Number value = term.number();
  if (mpfr_integer_p(term.get()) == 0) return {value, test::kNan};
  mpfr_div_si(term.get(), term.get(), 2, MPFR_RNDN);
  return {value, mpfr_integer_p(term.get()) != 0 ? 1.0L : -1.0L};
}

void expect_exact_terms(const Sequence& sequence, int64_t steps) {
  SCOPED_TRACE(testing::Message() << sequence.start << ".." << sequence.end << " in " << steps);
  const LogSpaceTerms terms(sequence, steps);
  for (int64_t sixth = 0; sixth <= 6; ++sixth) {
    for (const int64_t nudge : {-1, 0, 1}) {
      const int64_t index = (steps - 1) * sixth / 6 + nudge;
      if (index <= 0 || index >= steps - 1) continue;
      const Term exact = exact_term(sequence, steps, index);
      const double exponent =
          terms.exponent_times_intervals(static_cast<double>(index)) / terms.intervals();
      ASSERT_LE(std::abs(exponent - exact.value), std::abs(exact.value) * 0x1p-51L) << index;
      ASSERT_TRUE(test::identical(terms.at(index), exact.power_of_minus_one)) << index;
    }
  }
}

TEST(LogSpaceTerms, KeepExponentAndParityUpToTheMostSteps) {
  const std::array<float, 12> ends = {0, 0x1p-149F, -0x1p-149F, 0.5F,  -1,     2,
                                      3, -7.25F,    16777215,   1e30F, -1e30F, 2e30F};
  for (const int64_t steps : {int64_t{3}, int64_t{7}, int64_t{1000}, (int64_t{3} << 31) + 1,
                              (int64_t{1} << 32) + 5, kMaxSteps - 3, kMaxSteps}) {
    for (const float start : ends) {
      for (const float end : ends) expect_exact_terms({start, end, -1}, steps);
    }
  }
}

TEST(CudaLogSpace, IsWithinOneUlpPast32Bits) {
  const Sequence sequence{.start = -44, .end = 38, .base = 10};
  for (const int64_t steps : {(int64_t{1} << 32) + 5, kMaxSteps}) {
    const GeometricLogSpace<float> powers(sequence.base, LogSpaceTerms(sequence, steps));
    for (int64_t index = steps - 1; index >= 0; index -= 1 + steps / 997) {
      const Number exact = std::pow(10.0L, exact_term(sequence, steps, index).value);
      ASSERT_LE(ulp_error(ACL_FLOAT, powers(index), exact), 0.501) << index;
    }
  }
}

}  // namespace
}  // namespace aclnn::cuda
