// The golden model against MPFR and MPC, which evaluate the plain formulas to 1,400 bits.
#include <gtest/gtest.h>

#include "golden/big_complex.h"
#include "golden/elements.h"
#include "golden/sinc_with_tail.h"
#include "ops/cases.h"

namespace opgauge {
namespace {

// This is enough for pi * x to keep its fraction at the largest double.
using Big = BigComplex<1400>;

Expected<Number> only_element(const std::string& id) {
  Expected<Number> result;
  for_each_element(case_from_id(id), [&](const auto&, const auto& expected) { result = expected; });
  return result;
}

// The model may use up a hundredth of an ULP of the output, and no more.
void expect_close(const Case& test_case, Value<Number> golden, Big& exact, Number scale = 0) {
  const FloatFormat& format = format_of(test_case.first_output().dtype);
  const Value<Number> rounded = exact.rounded();
  if (std::isnan(rounded.real())) {
    EXPECT_TRUE(std::isnan(golden.real()));
  } else if (std::abs(rounded) > 2.0L * format.max) {
    EXPECT_GT(std::abs(golden), format.max);
  } else {
    EXPECT_LE(exact.distance_to(golden), format.ulp(std::max(std::abs(rounded), scale)) / 100)
        << golden << " for " << rounded;
  }
}

void set_to_sinc(Big& value, Value<Number> z) {
  Big angle(z);
  mpfr_const_pi(value.real(), MPFR_RNDN);
  mpc_mul_fr(angle, angle, value.real(), MPC_RNDNN);
  mpc_sin(value, angle, MPC_RNDNN);
  mpc_div(value, value, angle, MPC_RNDNN);
}

void check_sinc(const std::string& id) {
  const Case test_case = case_from_id(id);
  for_each_element(test_case, [&](const ElementValues& element, const Expected<Number>& expected) {
    const Value<Number> z = element.inputs[0];
    if (!std::isfinite(std::abs(z))) {
      EXPECT_TRUE(std::isnan(expected.value.real()));
    } else if (z.imag() == 0 && z.real() == std::rint(z.real())) {
      EXPECT_EQ(expected.value, Number(z.real() == 0));
      EXPECT_EQ(expected.strict, 0);
    } else if (std::abs(z.imag()) > 1000) {
      EXPECT_GT(std::abs(expected.value), format_of(test_case.first_output().dtype).max);
    } else {
      Big value;
      set_to_sinc(value, z);
      expect_close(test_case, expected.value + expected.tail, value);
    }
  });
}

TEST(GoldenModel, SincWithATailKeepsItsStatedBound) {
  for (int i = 1; i <= 3000; ++i) {
    const double x = i % 3 + 0.5 - i / 6007.0;
    Big value;
    set_to_sinc(value, x);
    const auto [head, tail] = sinc_with_tail(x);
    mpfr_sub_d(value.real(), value.real(), head, MPFR_RNDN);
    EXPECT_LT(value.distance_to(tail), 0x1p-61 * std::abs(head)) << x;
  }
}

TEST(GoldenModel, SincAgreesWithMpc) {
  for (const char* dtype : {"fp16", "bf16", "fp32", "fp64", "complex64", "complex128"}) {
    for (const char* data :
         {"uniform(-5..5)", "uniform(-220..220)", "ties(3)", "bits", "special"}) {
      check_sinc(std::string("sinc/") + dtype + "/400/data=" + data);
    }
  }
}

TEST(GoldenModel, LerpAgreesWithMpfr) {
  for (const char* id :
       {"lerps/fp32/2304/weight=0.3/data=special", "lerps/fp16/999/weight=-7/data=bits",
        "lerps/bf16/999/weight=0.999", "lerps/fp32/999/weight=2/out.dtype=fp64", "lerp/fp32/999",
        "lerp/fp16/9x37/data=bits/weight.shape=37/weight.data=uniform(0..1)"}) {
    const Case test_case = case_from_id(id);
    for_each_element(
        test_case, [&](const ElementValues& element, const Expected<Number>& expected) {
          const Number self = element.inputs[0].real();
          const Number end = element.inputs[1].real();
          const Number weight = lerp_weight(test_case, element);
          if (!std::isfinite(self + end)) {
            EXPECT_EQ(expected.has(kAnyNonFinite), !std::isnan(self) && !std::isnan(end));
            return;
          }
          Big value(end);
          mpfr_sub(value.real(), value.real(), Big(self).real(), MPFR_RNDN);
          mpfr_fma(value.real(), value.real(), Big(weight).real(), Big(self).real(), MPFR_RNDN);
          expect_close(test_case, expected.value, value, std::max(std::abs(self), std::abs(end)));
        });
  }
}

// A term is start + i * (end - start) / (steps - 1).
void set_to_term(Big& value, const Case& test_case, int64_t i) {
  Big start(test_case["start"].passed_value());
  mpfr_sub(value.real(), Big(test_case["end"].passed_value()).real(), start.real(), MPFR_RNDN);
  mpfr_mul_si(value.real(), value.real(), i, MPFR_RNDN);
  mpfr_div_si(value.real(), value.real(), element_count(test_case.first_output().shape) - 1,
              MPFR_RNDN);
  mpfr_add(value.real(), value.real(), start.real(), MPFR_RNDN);
}

TEST(GoldenModel, LinspaceAgreesWithMpfr) {
  for (const char* id :
       {"linspace/fp32/1000", "linspace/fp16/999/start=-0.3/end=0.3",
        "linspace/fp64/1001/start=-0.1/end=0.9", "linspace/fp64/99/start=-1e308/end=1.7e308",
        "linspace/fp32/3/start=-2^60-1/start.dtype=int64/end=2^60/end.dtype=int64",
        "linspace/int8/301/start=-100/end=100", "linspace/int32/31/start=-0.3/end=2.7",
        "linspace/int32/9/start=-1e-300/end=8", "linspace/int32/9/start=1e-300/end=-8",
        "linspace/int64/1000/start=-2^63/end=2^63-1", "linspace/int64/7/start=2^63-8/end=2^63-1"}) {
    const Case test_case = case_from_id(id);
    for_each_element(test_case,
                     [&](const ElementValues& element, const Expected<Number>& expected) {
                       Big value;
                       set_to_term(value, test_case, element.index);
                       if (!is_integral(test_case.first_output().dtype))
                         return expect_close(test_case, expected.value, value);
                       mpfr_trunc(value.real(), value.real());
                       EXPECT_EQ(expected.value, value.rounded()) << element.index;
                       EXPECT_EQ(expected.strict, 0);
                     });
  }
}

TEST(GoldenModel, LinspaceAllowsAnotherIntegerOnlyWithinReachOfRounding) {
  std::vector<Number> bounds;
  for_each_element(case_from_id("linspace/int8/5/start=126/end=128"),
                   [&](const auto&, const auto& expected) { bounds.push_back(expected.strict); });
  EXPECT_EQ(bounds, (std::vector<Number>{0, 0, 0, 0, kUnjudged}));
  bounds.clear();
  for_each_element(case_from_id("linspace/int32/5/start=1/end=3"),
                   [&](const auto&, const auto& expected) { bounds.push_back(expected.formula); });
  EXPECT_EQ(bounds, (std::vector<Number>{1, 0, 1, 0, 1}));
}

TEST(GoldenModel, LogSpaceAgreesWithMpfr) {
  for (const char* id :
       {"logspace/fp32/1000", "logspace/fp32/777/start=-150/end=130/base=2",
        "logspace/fp32/9/start=-1e30/end=1e30", "logspace/fp16/100/base=0.3",
        "logspace/fp32/15/base=-2", "logspace/fp32/15/base=0",
        "logspace/fp32/15/start=0/end=1e30/base=-1", "logspace/fp32/5/start=1e-30/end=4/base=-2",
        "logspace/fp32/500/start=1e9/end=-3e9/base=1.00000001"}) {
    const Case test_case = case_from_id(id);
    for_each_element(test_case, [&](const ElementValues& element,
                                    const Expected<Number>& expected) {
      Big value;
      set_to_term(value, test_case, element.index);
      mpfr_pow(value.real(), Big(test_case["base"].passed_value()).real(), value.real(), MPFR_RNDN);
      expect_close(test_case, expected.value, value);
    });
  }
}

TEST(GoldenModel, ComparesInTheSpecifiedType) {
  const std::vector<std::pair<const char*, bool>> table = {
      {"le_scalar/int32/1/other=-0.5/data=constant(0)", false},
      {"le_scalar/uint8/1/other=256/data=constant(1)", true},
      {"le_scalar/fp32/1/other=1/data=constant(nan)", false},
      {"le_scalar/fp32/1/other=0.1/other.dtype=fp64/data=constant(0.1)", true},
      {"le_scalar/int32/1/other=2^24/other.dtype=fp64/data=constant(2^24+1)", true},
      // Straight to fp16 this scalar would round up; by way of fp32 it is a tie, and goes down.
      {"le_scalar/fp16/1/other=2049.00001/other.dtype=fp64/data=constant(2050)", false},
      {"lt_tensor/int64/1/data=constant(2^53)/other.data=constant(2^53+1)", true},
      {"lt_tensor/int32/1/data=constant(2^31-1)/other.data=constant(-1)", false},
      {"lt_tensor/fp16/1/data=constant(2048)/other.data=constant(2049)/other.dtype=int32", false},
      {"lt_tensor/int8/1/data=constant(-1)/other.data=constant(255)/other.dtype=uint8", true}};
  for (const auto& [id, result] : table) EXPECT_EQ(only_element(id).value, Number(result)) << id;
}

TEST(GoldenModel, EachRelationAgreesWithMpfr) {
  const std::vector<std::pair<std::string, int (*)(mpfr_srcptr, mpfr_srcptr)>> relations = {
      {"lt", mpfr_less_p},
      {"le", mpfr_lessequal_p},
      {"gt", mpfr_greater_p},
      {"ge", mpfr_greaterequal_p},
      {"eq", mpfr_equal_p},
      {"ne", [](mpfr_srcptr a, mpfr_srcptr b) { return mpfr_equal_p(a, b) == 0 ? 1 : 0; }}};
  for (const auto& relation : relations) {
    for (const char* rest :
         {"_tensor/fp16/2304", "_tensor/int64/2304", "_scalar/fp32/48/other=1"}) {
      const Case test_case = case_from_id(relation.first + rest + "/data=special");
      for_each_element(
          test_case, [&](const ElementValues& element, const Expected<Number>& expected) {
            Big other(test_case.inputs().size() == 2 ? element.inputs[1] : Number(1));
            EXPECT_EQ(expected.value,
                      Number(relation.second(Big(element.inputs[0]).real(), other.real()) != 0));
          });
    }
  }
}

TEST(GoldenModel, ComplexNumbersAreEqualInBothParts) {
  for (const std::string op : {"eq_tensor", "ne_tensor"}) {
    for (const char* rest : {"/complex64/2304", "/complex128/999/other.dtype=fp16"}) {
      for_each_element(case_from_id(op + rest), [&](const auto& element, const auto& expected) {
        const bool equal = element.inputs[0] == element.inputs[1];
        EXPECT_EQ(expected.value, Number(equal == (op == "eq_tensor")));
      });
    }
  }
}

TEST(GoldenModel, StrictBoundsAreTheSpecifiedOnes) {
  const std::vector<std::pair<const char*, Number>> table = {
      {"sinc/fp32/1/data=constant(0.5)", 4 * 0x1p-24},
      {"sinc/fp32/1/data=constant(0.5)/out.dtype=fp16", 0x1p-11},
      {"sinc/bf16/1/data=constant(0.5)/out.dtype=fp64", 0x1p-8},
      {"lerps/fp32/1/weight=0.25/data=constant(1)/end.data=constant(-4)", 2 * 0x1p-21},
      {"lerps/fp16/1/weight=8/data=constant(1)/end.data=constant(2)", 0x1p-7},
      {"lerps/fp32/1/weight=1/data=constant(1e8)/end.data=constant(1)", 0},
      {"lerp/fp32/1/data=constant(1e8)/end.data=constant(3)/weight.data=constant(1)", 0},
      {"linspace/fp32/1/start=0.1", 0},
      {"linspace/fp16/1/start=0.1", 0x1p-14},
      {"logspace/fp32/1/start=2", 0},
      {"logspace/fp32/1/start=-1", 0x1p-27}};
  for (const auto& [id, bound] : table) EXPECT_EQ(only_element(id).strict, bound) << id;
}

TEST(GoldenModel, FormulaIsTightInFp32AndKnowsWhereTheTextbookOverflows) {
  for (const char* id : {"sinc/fp32/1000", "lerps/fp32/1000"}) {
    for_each_element(case_from_id(id), [](const auto&, const Expected<Number>& expected) {
      EXPECT_GE(expected.formula, expected.strict);
      EXPECT_LT(expected.formula, 2e-6);
    });
  }
  const auto may_overflow = [](const char* id) { return only_element(id).has(kMayOverflow); };
  EXPECT_TRUE(may_overflow("sinc/fp32/1/data=constant(2e38)"));
  EXPECT_TRUE(may_overflow("lerps/fp32/1/data=constant(-3e38)/end.data=constant(3e38)"));
  EXPECT_FALSE(may_overflow("sinc/fp16/1/data=constant(30000)"));
  EXPECT_FALSE(may_overflow("lerps/fp16/1/data=constant(-6e4)/end.data=constant(6e4)"));
}

TEST(GoldenModel, FormulaAllowsA16BitResultLittleMoreThanHalfAnUlp) {
  for (const std::string dtype : {"fp16", "bf16"}) {
    for (const std::string& id :
         {"sinc/" + dtype + "/999/data=uniform(-0.6..0.6)", "logspace/" + dtype + "/999",
          "lerps/" + dtype + "/999/data=uniform(1..5)/end.data=uniform(1..5)",
          "linspace/" + dtype + "/999/start=1.1/end=99"}) {
      const Case test_case = case_from_id(id);
      for_each_element(test_case, [&](const auto&, const Expected<Number>& expected) {
        const FloatFormat& format = format_of(test_case.first_output().dtype);
        // A derived bound stops just short of the odd neighbour of a tie.
        EXPECT_GE(expected.formula, (0.5 - 0x1p-19) * format.ulp(expected.value.real()));
        EXPECT_LT(expected.formula, 0.53 * format.ulp(1.0001 * expected.value.real()));
      });
    }
  }
}

TEST(GoldenModel, LerpStrictlyBetweenItsEndsKeepsTheOneInfinity) {
  for (const char* data : {"data=constant(-inf)/end.data=constant(1)", "end.data=constant(-inf)"}) {
    const Expected<Number> inside = only_element(std::string("lerps/fp16/1/weight=0.75/") + data);
    EXPECT_EQ(inside.value.real(), -HUGE_VAL);
    EXPECT_TRUE(inside.has(kExactInfinity));
    EXPECT_FALSE(only_element(std::string("lerps/fp16/1/weight=1/") + data).has(kExactInfinity));
  }
}

}  // namespace
}  // namespace opgauge
