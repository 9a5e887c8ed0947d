#include <algorithm>
#include <cmath>

#include "harness.h"

namespace aclnn::test {
namespace {

ACLNN_TEST_ON_EACH_TARGET(Lerp);

Number exact_lerp(Number self, Number end, Number weight) {
  Exact result(end);
  Exact start(self);
  mpfr_sub(result.get(), result.get(), start.get(), MPFR_RNDN);
  mpfr_fma(result.get(), result.get(), Exact(weight).get(), start.get(), MPFR_RNDN);
  return result.number();
}

bool is_right(aclDataType input, aclDataType output, Number self, Number end, Number weight,
              Number result) {
  if (std::isnan(self) || std::isnan(end)) return std::isnan(result);
  if (std::isinf(self) != std::isinf(end) && weight > 0 && weight < 1) return result == self + end;
  if (std::isinf(self) || std::isinf(end)) return !std::isfinite(result);
  if (weight == 1) return identical(result, round_to(output, end));
  if (weight == 0 || self == end) return identical(result, round_to(output, self));
  const Number exact = exact_lerp(self, end, weight);
  if (std::isinf(round_to(output, exact))) return result == round_to(output, exact);
  const Number scale =
      std::max({std::abs(self), std::abs(end), std::abs(weight * (end - self)), std::abs(exact)});
  const Number ulps = aclDataTypeSize(input) == 2 || aclDataTypeSize(output) == 2 ? 1 : 2;
  return std::abs(result - exact) <= ulps * std::max(ulp(input, scale), ulp(output, scale));
}

// Every pair of special values, then random pairs.
std::pair<Numbers, Numbers> make_inputs(aclDataType dtype) {
  Numbers self;
  Numbers end;
  for (const Number a : special_values(dtype)) {
    for (const Number b : special_values(dtype)) {
      self.push_back(a);
      end.push_back(b);
    }
  }
  Random random(1);
  for (Numbers* values : {&self, &end}) {
    std::ranges::copy(random_patterns(dtype, 500, random), std::back_inserter(*values));
    std::ranges::copy(random_uniform(dtype, 500, 5, random), std::back_inserter(*values));
  }
  return {self, end};
}

Numbers weights(aclDataType dtype) {
  Numbers values = {0, 1, 0.5, 0.3L, 0.999L, -0.75, 2, 1000, ulp(dtype, 0), -largest(dtype)};
  for (Number& value : values) value = round_to(dtype, value);
  return values;
}

void expect_right(aclDataType input, aclDataType output, const Numbers& self, const Numbers& end,
                  Number weight, const Numbers& results) {
  for (size_t i = 0; i < self.size(); ++i) {
    ASSERT_TRUE(is_right(input, output, self[i], end[i], weight, results[i]))
        << "dtype " << input << " to " << output << ": from " << self[i] << " to " << end[i]
        << " at " << weight << " gave " << results[i];
  }
}

TEST_P(Lerp, IsWithinItsBoundForEveryPairOfTypes) {
  for (const aclDataType input : kNarrowFloats) {
    const auto [self, end] = make_inputs(input);
    const Tensor self_tensor = Tensor::of(input, self);
    const Tensor end_tensor = Tensor::of(input, end);
    for (const aclDataType output : kFloats) {
      for (const Number weight : weights(input)) {
        const Tensor out = Tensor::empty(output, self.size());
        lerps(self_tensor, end_tensor, Scalar(input, weight), out).run();
        expect_right(input, output, self, end, weight, out.read());
      }
    }
  }
}

TEST_P(Lerp, InPlaceTakesAWeightOfAnyFloatingType) {
  for (const aclDataType dtype : kNarrowFloats) {
    const auto [self, end] = make_inputs(dtype);
    for (const aclDataType weight_type : kNarrowFloats) {
      for (const Number weight : weights(weight_type)) {
        const Tensor tensor = Tensor::of(dtype, self);
        inplace_lerps(tensor, Tensor::of(dtype, end), Scalar(weight_type, weight)).run();
        expect_right(dtype, dtype, self, end, weight, tensor.read());
      }
    }
  }
}

TEST_P(Lerp, ATensorOfWeightsKeepsTheRulesForEachElement) {
  for (const aclDataType dtype : kNarrowFloats) {
    const auto [self, end] = make_inputs(dtype);
    const Numbers choices = weights(dtype);
    for (size_t shift = 0; shift < choices.size(); ++shift) {
      Numbers weight(self.size());
      for (size_t i = 0; i < self.size(); ++i) weight[i] = choices[(i + shift) % choices.size()];
      const Tensor tensor = Tensor::of(dtype, self);
      const Tensor out = Tensor::empty(dtype, self.size());
      lerp(tensor, Tensor::of(dtype, end), Tensor::of(dtype, weight), out).run();
      const Numbers results = out.read();
      for (size_t i = 0; i < self.size(); ++i) {
        ASSERT_TRUE(is_right(dtype, dtype, self[i], end[i], weight[i], results[i]))
            << "dtype " << dtype << ": from " << self[i] << " to " << end[i] << " at " << weight[i]
            << " gave " << results[i];
      }
      inplace_lerp(tensor, Tensor::of(dtype, end), Tensor::of(dtype, weight)).run();
      EXPECT_TRUE(all_identical(tensor.read(), results));
    }
  }
}

TEST_P(Lerp, AllThreeTensorsBroadcast) {
  for (const aclDataType dtype : kNarrowFloats) {
    const Tensor out(dtype, {{3, 2, 2}});
    lerp(Tensor::of(dtype, {0, 4}), Tensor(dtype, {{2, 1}}, {8, 12}),
         Tensor(dtype, {{3, 1, 1}}, {0.25, 1, kNan}), out)
        .run();
    EXPECT_TRUE(all_identical(out.read(), {2, 5, 3, 6, 8, 8, 12, 12, kNan, kNan, kNan, kNan}));
  }
}

Numbers lerp_of(aclDataType input, aclDataType output, const Numbers& self, const Numbers& end,
                Number weight) {
  const Tensor out = Tensor::empty(output, self.size());
  lerps(Tensor::of(input, self), Tensor::of(input, end), Scalar(input, weight), out).run();
  return out.read();
}

TEST_P(Lerp, ReachesItsEnd) { EXPECT_EQ(lerp_of(ACL_FLOAT, ACL_FLOAT, {1e8}, {1}, 1), Numbers{1}); }

TEST_P(Lerp, AnOverflowingDifferenceDoesNotLeak) {
  for (const aclDataType dtype : kNarrowFloats) {
    EXPECT_EQ(lerp_of(dtype, dtype, {-largest(dtype)}, {largest(dtype)}, 0.5), Numbers{0});
    EXPECT_EQ(lerp_of(dtype, ACL_DOUBLE, {-largest(dtype)}, {largest(dtype)}, 2),
              Numbers{3 * largest(dtype)});
  }
}

TEST_P(Lerp, HugeTermsThatCancelFitANarrowOutput) {
  EXPECT_EQ(lerp_of(ACL_FLOAT, ACL_FLOAT16, {0x1p100L}, {-0x3p100L}, 0.25), Numbers{0});
}

TEST_P(Lerp, AnInfiniteEndGivesInfinity) {
  for (const aclDataType input : kNarrowFloats) {
    for (const aclDataType output : kFloats) {
      for (const Number weight : {0.25, 0.75}) {
        EXPECT_EQ(lerp_of(input, output, {1, 1, kInf, -kInf}, {kInf, -kInf, 1, 1}, weight),
                  (Numbers{kInf, -kInf, kInf, -kInf}));
      }
    }
  }
}

TEST_P(Lerp, KeepsEvery16BitValueAtWeightZero) {
  for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16}) {
    Numbers values = all_patterns(dtype);
    std::erase_if(values, [](Number value) { return std::isinf(value); });
    for (const aclDataType output : {dtype, ACL_FLOAT}) {
      EXPECT_TRUE(
          all_identical(lerp_of(dtype, output, values, Numbers(values.size(), 1), 0), values));
    }
  }
}

TEST_P(Lerp, RoundsTo16BitsToNearestEven) {
  EXPECT_EQ(lerp_of(ACL_FLOAT, ACL_BF16, {1.0078L}, {0}, 0), Numbers{1.0078125});
  for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16}) {
    Numbers inputs;
    Numbers expected;
    for (const Number value : all_patterns(dtype)) {
      if (!std::isfinite(value)) continue;
      const Number tie = value + std::copysign(ulp(dtype, value) / 2, value);
      for (const Number input : {tie - ulp(ACL_FLOAT, tie), tie, tie + ulp(ACL_FLOAT, tie)}) {
        inputs.push_back(input);
        expected.push_back(round_to(dtype, input));
      }
    }
    EXPECT_TRUE(all_identical(lerp_of(ACL_FLOAT, dtype, inputs, inputs, 0), expected));
  }
}

}  // namespace
}  // namespace aclnn::test
