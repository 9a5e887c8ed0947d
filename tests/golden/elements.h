// This shows a test what a golden model expects, one element at a time.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "golden/arithmetic.h"
#include "golden/expectations.h"

namespace opgauge {

struct ElementValues {
  std::vector<Value<Number>> inputs;
  int64_t index;
};

inline Number lerp_weight(const Case& test_case, const ElementValues& element) {
  return test_case.inputs().size() == 3 ? element.inputs[2].real()
                                        : test_case["weight"].passed_value();
}

// This calls visit(ElementValues, Expected<Number>) for each element of the output. With native
// steps, `formula` holds the bound of `native`. The variant with no name is the specified one.
template <class Visitor>
void for_each_element(const Case& test_case, Visitor visit,
                      StepPrecision steps = StepPrecision::kWide, const std::string& variant = "") {
  SCOPED_TRACE(test_case.id);
  const std::vector<ReferenceVariant> variants =
      variants_of(test_case, test_case.first_output(), Product::kFull);
  const auto chosen = std::ranges::find(variants, variant, &ReferenceVariant::name);
  ASSERT_TRUE(chosen != variants.end()) << variant;
  const GoldenModel& model =
      steps == StepPrecision::kNative ? chosen->golden->native() : *chosen->golden;
  const Shape& shape = test_case.first_output().shape;
  const auto walk = [&]<class Real>(Real) {
    const Expectations<Real> expectations(test_case, 1, model, make_view(shape, {}));
    for (int64_t i = 0; i < element_count(shape); ++i) {
      const auto& block = expectations.at(i, 1);
      const Expected<Real> expected = block.expected[0];
      ElementValues element{{}, i};
      for (const Values<Real>& input : block.elements.inputs) element.inputs.emplace_back(input[0]);
      visit(element, Expected<Number>{expected.value, expected.strict, expected.formula,
                                      expected.traits, expected.below, expected.tail});
    }
  };
  needs_long_double(test_case) && !model.has_tails() ? walk(0.0L) : walk(0.0);
}

}  // namespace opgauge
