// The bound that follows from a formula must pass honest libraries, and little else.
#include <gtest/gtest.h>

#include "golden/formula_case.h"

namespace opgauge::formula_bound_test {
namespace {

using enum DType;
using Sample = FormulaCase::Sample;

// --gtest_random_seed gives other formulas, and with --gtest_shuffle each repeat has its own.
class RandomFormulas {
 public:
  RandomFormulas() {
    for (const std::string& name : function_names()) {
      const std::optional<Primitive> primitive = find_primitive(name);
      const Typing typing = primitive ? info_of(*primitive).typing : Typing::kFloating;
      if (typing != Typing::kBitwise && typing != Typing::kComplex) names_.push_back(name);
    }
  }

  std::string next(int depth) {
    if (depth == 0) return pick({"x", "x", "y", "y", "z", "z", "0.1", "2.0", "-1.5", "pi"});
    const auto operand = [&] { return next(random_() % 4 == 0 ? 0 : depth - 1); };
    const std::string name =
        random_() % 2 == 0 ? pick({"add", "subtract", "multiply", "divide"}) : pick(names_);
    const std::optional<Primitive> primitive = find_primitive(name);
    std::vector<std::string> operands(primitive ? info_of(*primitive).operands
                                                : find_composite(name)->operands);
    std::ranges::generate(operands, operand);
    // The product makes a float of a bool.
    const bool gives_a_bool = name.starts_with("logical") || name.starts_with("greater") ||
                              name.starts_with("is") ||
                              (primitive && info_of(*primitive).typing == Typing::kPredicate);
    return fmt::format(fmt::runtime(gives_a_bool ? "({}({}) * 1.0)" : "{}({})"), name,
                       fmt::join(operands, ", "));
  }

 private:
  std::string pick(const std::vector<std::string>& texts) {
    return texts[random_() % texts.size()];
  }

  std::mt19937 random_{static_cast<uint32_t>(
      testing::GTEST_FLAG(random_seed) == 0 ? 0 : testing::UnitTest::GetInstance()->random_seed())};
  std::vector<std::string> names_;
};

// The sum makes the tensors decide the working type, even if the rest reads none of them.
std::string reading_x(const std::string& text) {
  const bool reads = text.find("x,") != std::string::npos || text.find("(x)") != std::string::npos;
  return reads ? text : text + " + x";
}

void expect_passes(const FormulaCase& formula, Library library, DType working,
                   const std::string& tolerance = "formula") {
  EXPECT_EQ(judge_library(formula, library, working, tolerance).error, std::nullopt)
      << formula.name() << ", by library " << static_cast<int>(library) << " in "
      << name_of(working);
}

TEST(FormulaBound, PassesHonestLibrariesOnRandomFormulas) {
  RandomFormulas formulas;
  for (int i = 0; i < 120; ++i) {
    const std::string text = reading_x(formulas.next(2 + i % 2));
    const DType dtype = std::array{kFp32, kFp64, kFp32, kFp16, kBf16}.at(i % 5);
    const DType working = dtype == kFp64 ? kFp64 : kFp32;
    for (const char* data :
         {kOrdinary, "decades(-inf..inf)+plant(0, -0, 1, -1, 2, 0.5, inf, -inf, nan)"}) {
      const FormulaCase formula(text, dtype, data, 48);
      for (const Library library : {Library::kRounds, Library::kFuses, Library::kStrays})
        expect_passes(formula, library, working);
      if (dtype == kFp32) expect_passes(formula, Library::kRounds, kFp64);
      if (dtype != working) expect_passes(formula, Library::kStrays, dtype, "native");
    }
  }
}

TEST(FormulaBound, PassesHonestLibrariesWhereZerosAndOverflowsMatter) {
  for (const char* text :
       {"1 / sinpi(x)", "1 / (x % y)", "atan(1 / (trunc(x + y - y) * z))", "atan2(x * y, -1)",
        "copysign(1, x * y + z)", "1 / (x * x + y * y)", "x * y - y * z", "log(exp(x)) - y",
        "atan(1 / sin(x * y))", "1 / (x * 0.1 - x / 10) * y", "1 / (x * 0.1 - x / 10) / y",
        "digamma(log2(x)) * y"}) {
    const FormulaCase formula(text, kFp32, "special", kSpecialPairs);
    for (const Library library : {Library::kFuses, Library::kStrays})
      expect_passes(formula, library, kFp32);
  }
}

// A block of ordinary numbers takes shorter loops than one with a NaN does.
TEST(FormulaBound, OfAnElementDoesNotDependOnItsNeighbours) {
  RandomFormulas formulas;
  for (int i = 0; i < 60; ++i) {
    const std::string formula = i == 0 ? "tanh(0.3 * x * y + z) / exp(x - y)" : formulas.next(3);
    for (const DType dtype : {kFp16, kFp32}) {
      const FormulaCase whole(formula, dtype, "uniform(-5..5)+plant(nan)", 200);
      const Expectations<double> alone(whole.test_case(), 1, whole.golden(), whole.output().view());
      for (int64_t k = 0; k < 200; ++k) {
        const Sample& sample = whole.samples()[k];
        const Expected<double> expected = alone.at(k, 1).expected[0];
        EXPECT_EQ(expected.formula, sample.expected.formula) << whole.name() << sample.text();
        EXPECT_EQ(expected.below, sample.expected.below) << whole.name() << sample.text();
      }
    }
  }
}

// This is a known limit. The bound covers a library in which every large step overflows, or none.
// Here the fused product stays finite and the other does not, which turns a result of 1 into -1.
TEST(FormulaBound, FailsAWrongNumberFromOneOverflowOfTwo) {
  const FormulaCase formula("tanh(x * y - y * y)", kFp32, "special", kSpecialPairs);
  expect_passes(formula, Library::kStrays, kFp32);
  EXPECT_EQ(judge_library(formula, Library::kFuses, kFp32).accuracy.mismatches, 2);
}

TEST(FormulaBound, LetsAnIntegerBeRoundedWhereItMeetsAFloat) {
  for (const char* text : {"x / y", "sin(x)", "x * 1.0 - y", "maximum(x, 0.5) - y",
                           "where(z, x, 0.5) - y", "(x < y * 1.0) * 1.0"}) {
    for (const DType dtype : {kInt32, kInt64})
      expect_passes(FormulaCase(text, dtype, "uniform(16777210..16777230)", 200), Library::kRounds,
                    kFp32);
  }
}

// Each step is moved alone by its budget, and the effects on the result are added.
Number first_order_error(const FormulaCase& formula, const Sample& sample) {
  const Number exact = formula.run(sample, [](size_t, Number value) { return value; });
  Number total = 0;
  for (size_t moved = 0; moved < formula.steps().size(); ++moved) {
    const Step& step = formula.steps()[moved];
    const Number constant_error = std::abs(kFp32Format.round(step.constant) - step.constant);
    if (budget_of(step) == 0 && constant_error == 0) continue;
    const Number result = formula.run(sample, [&](size_t i, Number value) {
      return i == moved ? value + constant_error + budget_of(step) * kFp32Format.ulp(value) : value;
    });
    total += std::abs(result - exact);
  }
  return total;
}

Number quantile(std::vector<Number> values, double share) {
  std::ranges::sort(values);
  return values.at(static_cast<size_t>(share * static_cast<double>(values.size())));
}

TEST(FormulaBound, IsCloseToTheFirstOrderError) {
  RandomFormulas formulas;
  std::vector<Number> ratios;
  std::vector<Number> ulps;
  for (int i = 0; i < 150; ++i) {
    const FormulaCase formula(reading_x(formulas.next(2 + i % 2)), kFp32, kOrdinary, 16);
    for (const Sample& sample : formula.samples()) {
      const Number value = sample.expected.value.real();
      if (!std::isnormal(static_cast<float>(value))) continue;
      const Number ulp = kFp32Format.ulp(value);
      ratios.push_back(sample.bound() / std::max(first_order_error(formula, sample), ulp / 2));
      ulps.push_back(sample.bound() / ulp);
    }
  }
  RecordProperty("figures",
                 fmt::format("ratio {:.3} {:.3} {:.3}, ULPs {:.3} {:.3}", quantile(ratios, 0.5),
                             quantile(ratios, 0.9), quantile(ratios, 0.99), quantile(ulps, 0.5),
                             quantile(ulps, 0.9)));
  // A correctly rounded step gets up to twice its half ULP, and an operand that is read twice
  // counts twice.
  EXPECT_LT(quantile(ratios, 0.5), 1.25);
  EXPECT_LT(quantile(ratios, 0.9), 2);
}

// A formula such as x / (0.1 - 0.1) has no bound at all, and each one of these costs 0.7%.
TEST(FormulaBound, LeavesFewElementsUnjudged) {
  for (const auto& [data, most] : {std::pair{kOrdinary, 0.02}, {kAllMagnitudes, 0.03}}) {
    RandomFormulas formulas;
    double share = 0;
    constexpr int kFormulas = 150;
    for (int i = 0; i < kFormulas; ++i) {
      const FormulaCase formula(reading_x(formulas.next(2 + i % 2)), kFp32, data, 100);
      const auto judged = std::ranges::count_if(formula.samples(), &Sample::is_judged);
      share += static_cast<double>(100 - judged) / 100 / kFormulas;
    }
    RecordProperty(data == kOrdinary ? "ordinary" : "all_magnitudes", std::to_string(share));
    EXPECT_LT(share, most) << data;
  }
}

TEST(FormulaBound, DemandsRoundingToNearestEvenIn16Bits) {
  for (const DType dtype : {kFp16, kBf16}) {
    for (const char* text : {"x + y", "x * y", "x * y + z"}) {
      const FormulaCase formula(text, dtype, kOrdinary, 4000);
      const auto verdict = [&](Number (*to_whole)(Number)) {
        const auto kernel = [&](const Sample& sample) {
          const Number value = kFp32Format.round(sample.expected.value.real());
          const Number ulp = format_of(dtype).ulp(value);
          return to_whole(value / ulp) * ulp;
        };
        return formula.judge(kernel).verdict();
      };
      EXPECT_EQ(verdict(rintl), Verdict::kPass) << formula.name();
      EXPECT_EQ(verdict(truncl), Verdict::kFail) << formula.name();
      EXPECT_EQ(verdict(roundl), Verdict::kFail) << formula.name();
    }
  }
}

TEST(FormulaBound, JudgesResultsWhoseStepsOverflowOrVanish) {
  const std::vector<std::tuple<const char*, const char*, Number>> table = {
      {"sigmoid(x)", "-100", 3.720075976020836e-44L},
      {"sigmoid(x)", "89", 1},
      {"softplus(x)", "100", 100},
      {"log1p(x)", "1e-10", 1e-10L},
      {"logaddexp(x, y)", "-inf", -HUGE_VALL},
      {"x ** 2", "-3", 9},
      {"x ** 2.0", "-3", 9},
      {"x ** y", "-3", -1.0L / 27}};
  for (const auto& [text, input, wanted] : table) {
    const FormulaCase formula(text, kFp32, fmt::format("constant({})", input), 1);
    const auto verdict = [&](Number result) {
      return formula.judge([&](const Sample&) { return result; }).verdict();
    };
    EXPECT_EQ(verdict(wanted), Verdict::kPass) << formula.name();
    const Number wrong = std::isinf(wanted) ? NAN : wanted + 40 * kFp32Format.ulp(wanted);
    EXPECT_EQ(verdict(wrong), Verdict::kFail) << formula.name();
  }
}

TEST(FormulaBound, FailsAnotherFormulaThatIsLessAccurate) {
  const char* gelu = "0.5 * x * (1 + erf(x / sqrt(2)))";
  const char* tanh_gelu = "0.5 * x * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x ** 3)))";
  const std::vector<std::tuple<const char*, const char*, const char*>> table = {
      {"expm1(x)", "exp(x) - 1", "decades(-1..1)"},
      {"log1p(x)", "log(1 + x)", "decades(0..1)"},
      {"softplus(x)", "log(1 + exp(x))", "uniform(80..100)"},
      {"tanh(x)", "(exp(2 * x) - 1) / (exp(2 * x) + 1)", "uniform(40..50)"},
      {"sigmoid(x)", "1.01 * sigmoid(x)", kOrdinary},
      {gelu, tanh_gelu, kOrdinary}};
  for (const auto& [right, wrong, data] : table) {
    for (const DType dtype : {kFp32, kBf16}) {
      const FormulaCase formula(right, dtype, data, 100);
      const auto verdict = [&](const FormulaCase& kernel) {
        const auto round = [](size_t, Number value) { return kFp32Format.round(value); };
        return formula.judge([&](const Sample& s) { return kernel.run(s, round); }).verdict();
      };
      EXPECT_EQ(verdict(formula), Verdict::kPass) << formula.name();
      EXPECT_EQ(verdict(FormulaCase(wrong, dtype, data, 1)), Verdict::kFail) << formula.name();
    }
  }
}

}  // namespace
}  // namespace opgauge::formula_bound_test
