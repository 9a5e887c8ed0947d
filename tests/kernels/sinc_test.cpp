#include <algorithm>
#include <cmath>
#include <numbers>

#include "harness.h"

// After numbers.h, which configures MPFR.
#include <mpc.h>

namespace aclnn::test {
namespace {

ACLNN_TEST_ON_EACH_TARGET(Sinc);

Number exact_sinc(Number x) {
  constexpr Number kPi = std::numbers::pi_v<Number>;
  if (x == 0) return 1;
  if (!std::isfinite(x)) return kNan;
  const Number nearest = std::rint(x);
  const Number sign = std::fmod(nearest, 2) == 0 ? 1 : -1;
  return sign * std::sin(kPi * (x - nearest)) / (kPi * x);
}

Numbers sinc_of(aclDataType input, aclDataType output, const Numbers& values) {
  const Tensor out = Tensor::empty(output, values.size() / (is_complex(input) ? 2 : 1));
  sinc(Tensor::of(input, values), out).run();
  return out.read();
}

void expect_within_bound(aclDataType input, aclDataType output, const Numbers& values) {
  const Numbers results = sinc_of(input, output, values);
  const aclDataType coarser = ulp(input, 1) > ulp(output, 1) ? input : output;
  const Number bound = aclDataTypeSize(coarser) == 2 ? 1 : 4;
  for (size_t i = 0; i < values.size(); ++i) {
    const Number exact = exact_sinc(values[i]);
    const bool right =
        exact == 0 ? identical(results[i], 0) : ulp_error(coarser, results[i], exact) <= bound;
    ASSERT_TRUE(right) << "dtype " << input << " to " << output << ": sinc(" << values[i]
                       << ") gave " << results[i] << ", not " << exact;
  }
}

Numbers hard_inputs(aclDataType dtype, size_t count) {
  Random random(1);
  Numbers values = special_values(dtype);
  for (const Number limit : {1.0L, 5.0L, 1000.0L, 2 / ulp(dtype, 1)}) {
    std::ranges::copy(random_uniform(dtype, count, limit, random), std::back_inserter(values));
  }
  std::ranges::copy(random_patterns(dtype, count, random), std::back_inserter(values));
  // Each side of the integers and halves, where the reduction changes, up to the last fractions.
  for (int exponent = -1; ulp(dtype, std::ldexp(1.0L, exponent)) <= 4; ++exponent) {
    const Number power = std::ldexp(1.0L, exponent);
    for (const Number point : {power, power + 0.5L, power + 1, 2 * power - 1}) {
      for (const Number ulps : {-1.0L, -0.5L, 0.0L, 1.0L}) {
        values.push_back(round_to(dtype, point + ulps * ulp(dtype, point)));
      }
    }
  }
  return values;
}

TEST_P(Sinc, Every16BitInputIsWithinOneUlp) {
  for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16})
    expect_within_bound(dtype, dtype, all_patterns(dtype));
}

// A short polynomial must not show. In fp32, pi * x alone would cost the second term.
TEST_P(Sinc, Every16BitInputIsRoundedAsWellAsByTheFormulaInFp32) {
  for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16}) {
    const Numbers values = all_patterns(dtype);
    const Numbers results = sinc_of(dtype, dtype, values);
    for (size_t i = 0; i < values.size(); ++i) {
      if (!std::isfinite(values[i])) continue;
      const Number exact = exact_sinc(values[i]);
      const Number of_steps = 0x1p-24L * (2 + 8 * std::abs(exact));
      ASSERT_LE(std::abs(results[i] - exact), ulp(dtype, exact) / 2 + of_steps) << values[i];
    }
  }
}

TEST_P(Sinc, Fp32AndFp64AreWithinFourUlps) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE})
    expect_within_bound(dtype, dtype, hard_inputs(dtype, 20000));
}

// Each bound is the largest of those stated beside the kernels.
TEST_P(Sinc, TheWorstInputsAreNoWorseThanStated) {
  const auto expect_within = [](Number bound, aclDataType dtype, const Numbers& values) {
    const Numbers results = sinc_of(dtype, dtype, values);
    for (size_t i = 0; i < values.size(); ++i)
      EXPECT_LE(ulp_error(dtype, results[i], exact_sinc(values[i])), bound) << values[i];
  };
  expect_within(0.507, ACL_FLOAT16, {0x1.b8cp-3, 0x1.648p+8});
  expect_within(0.505, ACL_BF16, {0x1.bep+0});
  expect_within(2.675, ACL_FLOAT, {0x1.58391ep+4, 0x1.4efb5ep+3, 0x1.45936ap+1});
  expect_within(2.265, ACL_DOUBLE,
                {-0x1.620dc77736625p+2, 0x1.4f2273ca547fcp+3, 0x1.5386810020988p+5});
}

TEST_P(Sinc, CastsBetweenFloatingTypes) {
  for (const aclDataType input : kFloats) {
    for (const aclDataType output : kFloats)
      expect_within_bound(input, output, hard_inputs(input, 300));
    for (const aclDataType output : {ACL_COMPLEX64, ACL_COMPLEX128}) {
      EXPECT_EQ(sinc_of(input, output, {0, 3}), (Numbers{1, 0, 0, 0}));
    }
  }
}

TEST_P(Sinc, IsExactlyOneAtZeroAndAtSubnormals) {
  for (const aclDataType dtype : kFloats) {
    EXPECT_EQ(sinc_of(dtype, dtype, {0, -0.0, ulp(dtype, 0), -5 * ulp(dtype, 0)}), Numbers(4, 1));
  }
}

TEST_P(Sinc, IntegersGiveOneAtZeroAndZeroElsewhere) {
  for (const aclDataType input : kReals) {
    if (is_float(input)) continue;
    const Numbers values = special_values(input);
    Numbers expected;
    for (const Number value : values) expected.push_back(value == 0 ? 1 : 0);
    for (const aclDataType output : kFloats)
      EXPECT_TRUE(all_identical(sinc_of(input, output, values), expected));
    EXPECT_EQ(sinc_of(input, ACL_COMPLEX64, {0, 1}), (Numbers{1, 0, 0, 0}));

    const Tensor self = Tensor::of(input, values);
    inplace_sinc(self).run();
    EXPECT_EQ(self.read(), expected);
  }
}

std::pair<Number, Number> exact_complex_sinc(Number x, Number y) {
  if (!std::isfinite(x) || !std::isfinite(y)) return {kNan, kNan};
  if (x == 0 && y == 0) return {1, 0};
  constexpr mpfr_prec_t kBits = 128;
  const auto times_pi = [](Exact& value) {
    Exact pi(0, kBits);
    mpfr_const_pi(pi.get(), MPFR_RNDN);
    mpfr_mul(value.get(), value.get(), pi.get(), MPFR_RNDN);
  };
  // sin(pi z) by parts, since pi * x cannot be rounded without moving the zeros.
  Exact real(std::fmod(x, 2), kBits);
  Exact imag(std::fmod(x, 2), kBits);
  mpfr_sinpi(real.get(), real.get(), MPFR_RNDN);
  mpfr_cospi(imag.get(), imag.get(), MPFR_RNDN);
  // Any nonzero part has long overflowed at this limit, which keeps MPFR finite.
  Exact height(std::clamp(y, -1e6L, 1e6L), kBits);
  times_pi(height);
  Exact factor(0, kBits);
  mpfr_cosh(factor.get(), height.get(), MPFR_RNDN);
  mpfr_mul(real.get(), real.get(), factor.get(), MPFR_RNDN);
  mpfr_sinh(factor.get(), height.get(), MPFR_RNDN);
  mpfr_mul(imag.get(), imag.get(), factor.get(), MPFR_RNDN);

  Exact angle_real(x, kBits);
  Exact angle_imag(y, kBits);
  times_pi(angle_real);
  times_pi(angle_imag);
  __mpc_struct quotient;
  __mpc_struct angle;
  mpc_init2(&quotient, kBits);
  mpc_init2(&angle, kBits);
  mpc_set_fr_fr(&quotient, real.get(), imag.get(), MPC_RNDNN);
  mpc_set_fr_fr(&angle, angle_real.get(), angle_imag.get(), MPC_RNDNN);
  mpc_div(&quotient, &quotient, &angle, MPC_RNDNN);
  mpc_real(real.get(), &quotient, MPFR_RNDN);
  mpc_imag(imag.get(), &quotient, MPFR_RNDN);
  mpc_clear(&quotient);
  mpc_clear(&angle);
  return {real.number(), imag.number()};
}

Numbers complex_inputs(aclDataType part) {
  Numbers values;
  for (const Number x : special_values(part)) {
    for (const Number y : special_values(part)) values.insert(values.end(), {x, y});
    // Where e^(pi y) overflows but the result, or one part of it, does not.
    for (const Number y : {29, -30, 60, 226, -228, 400}) values.insert(values.end(), {x, y});
  }
  // The first input is the worst known. The parity of the others decides the imaginary part's sign.
  for (const Number number : {0x1.e104238d588ap+1L, 0x1.fce752524224p-6L, 0x1p52L + 2, 1.0L,
                              0x1p52L + 3, 1.0L, -0x1p53L + 1, 1.0L}) {
    values.push_back(round_to(part, number));
  }
  Random random(1);
  for (const Number limit : {0.01L, 1.0L, 5.0L, 40.0L, 240.0L}) {
    std::ranges::copy(random_uniform(part, 2000, limit, random), std::back_inserter(values));
  }
  std::ranges::copy(random_patterns(part, 2000, random), std::back_inserter(values));
  return values;
}

// The error is within one ULP of the modulus, and each part overflows on its own.
void expect_complex_bound(aclDataType input, aclDataType output) {
  const Numbers z = complex_inputs(input == ACL_COMPLEX64 ? ACL_FLOAT : ACL_DOUBLE);
  const Numbers results = sinc_of(input, output, z);
  for (size_t i = 0; i < z.size(); i += 2) {
    const auto [real, imag] = exact_complex_sinc(z[i], z[i + 1]);
    const Number modulus = std::min(std::hypot(real, imag), largest(ACL_DOUBLE));
    const auto is_right = [&](Number result, Number exact) {
      if (!std::isfinite(round_to(output, exact)))
        return identical(result, round_to(output, exact));
      return std::abs(result - exact) <= ulp(output, modulus);
    };
    ASSERT_TRUE(is_right(results[i], real) && is_right(results[i + 1], imag))
        << "sinc(" << z[i] << ", " << z[i + 1] << ") gave " << results[i] << ", " << results[i + 1]
        << ", not " << real << ", " << imag;
  }
}

TEST_P(Sinc, Complex64IsWithinItsBound) { expect_complex_bound(ACL_COMPLEX64, ACL_COMPLEX64); }

TEST_P(Sinc, IsWithinItsBoundToAndFromComplex128) {
  expect_complex_bound(ACL_COMPLEX64, ACL_COMPLEX128);
  expect_complex_bound(ACL_COMPLEX128, ACL_COMPLEX64);
  expect_complex_bound(ACL_COMPLEX128, ACL_COMPLEX128);
}

}  // namespace
}  // namespace aclnn::test
