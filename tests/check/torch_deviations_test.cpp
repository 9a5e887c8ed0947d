// Each deviation that the catalogue lays to PyTorch must be PyTorch's own. Its example fails
// without the allowance, and MPFR agrees with the golden model and not with PyTorch.
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "check/checker.h"
#include "golden/exact_formula.h"
#include "ops/cases.h"

namespace opgauge {
namespace {

constexpr const char* kTorchLibrary = BUILD_DIR "/lib/libaclnn_torch.so";

void expect_mpfr_to_agree(const Case& test_case, const WorstElement& worst) {
  std::vector<Number> inputs;
  for (const Operand* input : test_case.inputs())
    inputs.push_back(nearest_in(input->dtype, parse_number(worst.inputs.at(inputs.size()).second)));
  const Operand& output = test_case.first_output();
  const Number exact = exact_value(test_case, output, inputs, std::stoll(worst.index.substr(1)));
  const Number result = nearest_in(output.dtype, parse_number(worst.result));
  const Number expected = parse_number(worst.expected);
  EXPECT_TRUE(expected == exact || (std::isnan(expected) && std::isnan(exact)) ||
              std::abs(expected - exact) <=
                  format_of(is_integral(output.dtype) ? DType::kFp64 : output.dtype).ulp(exact))
      << worst.expected << " for " << exact;
  EXPECT_FALSE(result == exact || std::abs(result - exact) <= worst.bound)
      << worst.result << " for " << exact;
}

bool is_on(const KnownDeviation& deviation, Product product) {
  return std::ranges::count(deviation.products, product) > 0;
}

TEST(TorchDeviations, AreShownByTheirExamples) {
  if (!std::filesystem::exists(kTorchLibrary)) GTEST_SKIP() << "PyTorch is not built";
  const Backend backend({{.operators = {kTorchLibrary}}, 0, {}, shipped_ops().symbols()});
  const auto reference_for = [](Product product) {
    return [product](const Case& checked, const Operand& output, uint64_t) {
      return variants_of(checked, output, product);
    };
  };
  const Product side = backend.info().contract;
  Checker lenient(backend, reference_for(side));
  Checker exacting(backend, reference_for(Product::kUnknown));
  int listed = 0;
  int shown = 0;
  for (const Op& op : shipped_ops().ops()) {
    for (const KnownDeviation& deviation : op.known_deviations) {
      if (!is_on(deviation, side) || op.name.starts_with("inplace_")) continue;
      // The CUDA side is granted the CPU side's deviations, but need not show them.
      if (side == Product::kTorchCuda && is_on(deviation, Product::kTorch)) continue;
      SCOPED_TRACE(op.name + ": " + deviation.reason);
      const Case test_case = case_from_id(deviation.example);
      ASSERT_EQ(test_case.op, &op);
      const CaseResult allowed = lenient.check(test_case, {});
      EXPECT_FALSE(allowed.failure) << allowed.reason;
      ++listed;
      const CaseResult refused = exacting.check(test_case, {});
      if (refused.failure != FailureKind::kWrongValues) continue;
      ++shown;
      EXPECT_THAT(allowed.reason, testing::HasSubstr(deviation.reason));
      if (kind_of(test_case.first_output().dtype) != Kind::kComplex && op.is_elementwise)
        expect_mpfr_to_agree(test_case, refused.accuracy->worst.value());
    }
  }
  EXPECT_GT(listed, 0);
  // PyTorch picks its kernels by the processor and has other versions, so a few may not show.
  EXPECT_GE(shown, listed * 3 / 4);
  std::cout << shown << " of " << listed << " deviations showed\n";
}

TEST(TorchDeviations, OfTheCudaSideAreNotGrantedToTheCpuSide) {
  const auto granted = [](const Case& test_case, Product product) {
    std::vector<std::string> names;
    for (const ReferenceVariant& variant :
         variants_of(test_case, test_case.first_output(), product))
      names.push_back(variant.name);
    return names;
  };
  int listed = 0;
  for (const Op& op : shipped_ops().ops()) {
    for (const KnownDeviation& deviation : op.known_deviations) {
      if (deviation.products != std::vector{Product::kTorchCuda} || op.name.starts_with("inplace_"))
        continue;
      SCOPED_TRACE(op.name + ": " + deviation.reason);
      const Case test_case = case_from_id(deviation.example);
      ASSERT_EQ(test_case.op, &op);
      const auto has_it = testing::Contains("known deviation: " + deviation.reason);
      EXPECT_THAT(granted(test_case, Product::kTorchCuda), has_it);
      EXPECT_THAT(granted(test_case, Product::kTorch), testing::Not(has_it));
      ++listed;
    }
  }
  EXPECT_GT(listed, 0);
}

}  // namespace
}  // namespace opgauge
