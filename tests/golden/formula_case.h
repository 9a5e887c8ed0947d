// These run a formula as honest libraries may, and show the results to the real judge.
#pragma once

#include <fmt/format.h>

#include <cstring>
#include <functional>
#include <random>

#include "check/judge.h"
#include "golden/exact_formula.h"
#include "golden/expectations.h"
#include "ops/cases.h"

namespace opgauge {

inline constexpr const char* kAllMagnitudes = "decades(-inf..inf)";
inline constexpr const char* kOrdinary = "uniform(-5..5)";
// There are 48 special values, and this many elements hold each pair of them.
inline constexpr int64_t kSpecialPairs = int64_t{48} * 48;

// This is a case of an operator that computes a formula of the tensors x, y and z.
class FormulaCase {
 public:
  struct Sample {
    std::array<Value<Number>, 3> inputs;
    Expected<Number> expected;

    std::vector<Number> reals() const {
      return {inputs[0].real(), inputs[1].real(), inputs[2].real()};
    }
    bool is_judged() const { return !std::isinf(expected.formula); }
    Number bound() const { return std::max(expected.formula, expected.below); }
    std::string text() const {
      return fmt::format("x={} y={} z={}", format_value(DType::kComplex128, inputs[0]),
                         format_value(DType::kComplex128, inputs[1]),
                         format_value(DType::kComplex128, inputs[2]));
    }
  };

  FormulaCase(const std::string& formula, DType dtype, const std::string& data, int64_t count)
      : name_(fmt::format("{} in {} on {}", formula, name_of(dtype), data)),
        catalogue_(catalogue_of(
            fmt::format("  Probe:\n    args: {{x: tensor, y: tensor, z: tensor, out: output}}\n"
                        "    dtypes: [{}]\n    formula: '{}'\n",
                        name_of(dtype), formula))),
        case_(case_from_id(fmt::format("probe/{}/{}", name_of(dtype), count), Keys(catalogue_))),
        program_(exact::typed_program(case_, output())) {
    for (Operand& operand : case_.operands) operand.data = parse_data(data).at(0);
    golden_ = variants_of(case_, output(), Product::kFull).front().golden;
    needs_long_double(case_) ? collect<long double>(count) : collect<double>(count);
  }

  const std::string& name() const { return name_; }
  const Case& test_case() const { return case_; }
  const GoldenModel& golden() const { return *golden_; }
  const Operand& output() const { return case_.first_output(); }
  const std::vector<Step>& steps() const { return program_.steps(); }
  const std::vector<Sample>& samples() const { return samples_; }

  // Each result is rounded to the output's type, and then judged.
  ValueCheck judge(const std::function<Value<Number>(const Sample&)>& kernel,
                   const std::string& tolerance = "formula") const {
    const DType dtype = output().dtype;
    const size_t part_size = size_of(part_of(dtype));
    const auto judge = make_judge(case_, output(), kSeed, *golden_, {parse_tolerance(tolerance)});
    for (size_t first = 0; first < samples_.size(); first += kBlockElements) {
      const size_t count = std::min<size_t>(kBlockElements, samples_.size() - first);
      alignas(64) BlockBytes bytes{};
      for (size_t i = 0; i < count; ++i) {
        const Value<Number> result = kernel(samples_[first + i]);
        for (size_t at = 0; at < size_of(dtype); at += part_size) {
          const uint64_t bits = encode(part_of(dtype), at == 0 ? result.real() : result.imag());
          std::memcpy(&bytes.at(i * size_of(dtype) + at), &bits, part_size);
        }
      }
      judge->add({static_cast<int64_t>(first), count, bytes.data()});
    }
    return judge->conclude();
  }

  // `finish` is given the index of each step and its exact result, and gives what the step yields.
  // With `fuses`, a sum reads the exact result of a product.
  Number run(const Sample& sample, const std::function<Number(size_t, Number)>& finish,
             bool fuses = false) const {
    std::vector<Number> values(steps().size());
    for (size_t i = 0; i < values.size(); ++i) {
      const Step& step = steps()[i];
      const auto [a, b, c, parameter] = step.operands;
      const bool is_sum =
          step.primitive == Primitive::kAdd || step.primitive == Primitive::kSubtract;
      Number result = 0;
      if (step.inputs().empty()) {
        result = step.primitive == Primitive::kArgument
                     ? sample.inputs.at(step.argument[0] - 'x').real()
                     : step.constant;
      } else if (fuses && is_sum && steps()[a].primitive == Primitive::kMultiply) {
        result = std::fma(values[steps()[a].operands[0]], values[steps()[a].operands[1]],
                          step.primitive == Primitive::kAdd ? values[b] : -values[b]);
      } else {
        result = exact::nearest_result(step.primitive, {values[a], values[b], values[c]});
      }
      values[i] = finish(i, result);
    }
    return values.back();
  }

 private:
  static constexpr uint64_t kSeed = 1;

  template <class Real>
  void collect(size_t total) {
    const Expectations<Real> expectations(case_, kSeed, *golden_, output().view());
    while (samples_.size() < total) {
      const size_t count = std::min<size_t>(kBlockElements, total - samples_.size());
      const auto& block = expectations.at(std::ssize(samples_), count);
      for (size_t i = 0; i < count; ++i) {
        const Element<Real> element = block.elements[i];
        const Expected<Real> e = block.expected[i];
        samples_.push_back({{element.input(0), element.input(1), element.input(2)},
                            {e.value, e.strict, e.formula, e.traits, e.below}});
      }
    }
  }

  std::string name_;
  Catalogue catalogue_;
  Case case_;
  Program program_;
  std::shared_ptr<const GoldenModel> golden_;
  std::vector<Sample> samples_;
};

// A step may be off by this many ULPs. The figures repeat the model's, so that a change shows.
inline Number budget_of(const Step& step) {
  using enum Primitive;
  if (step.kind != Kind::kFloating) return 0;
  if (is_approximated(step.primitive)) return 4;
  if (step.primitive == kDivide) return 2.5;
  return step.primitive >= kAdd && step.primitive <= kMultiply ? 0.5 : 0;
}

// These are the ways in which an honest library computes.
enum class Library {
  kRounds,   // Each step is rounded to nearest.
  kFuses,    // A product and a sum are rounded once.
  kStrays,   // Each function and quotient is as far off as it may be, to a random side.
  kWanders,  // Each inexact step gives a random real number within its budget.
};

inline ValueCheck judge_library(const FormulaCase& formula, Library library, DType working,
                                const std::string& tolerance = "formula") {
  const FloatFormat& format = format_of(working);
  std::mt19937 random(1);
  const auto finish = [&](size_t i, Number exact) {
    const Number nearest = format.round(exact);
    const Number budget = budget_of(formula.steps()[i]);
    const bool is_loose = library == Library::kWanders ? budget > 0 && nearest != exact
                                                       : library == Library::kStrays && budget > 1;
    if (!is_loose || exact == 0 || !std::isfinite(nearest)) return nearest;
    const Number room = budget * format.ulp(exact) * (random() % 2 == 0 ? 1 : -1);
    Number result = exact + room * static_cast<Number>(random() % 8 + 1) / 8;
    // The result must stay within the budget when it is rounded to the working type.
    if (library == Library::kStrays || i + 1 == formula.steps().size()) {
      result = format.round(exact + room);
      if (std::abs(result - exact) > std::abs(room))
        result = neighbour_in(working, result, room > 0 ? -1 : 1);
    }
    return result * exact > 0 && std::abs(result) <= format.max ? result : nearest;
  };
  return formula.judge(
      [&](const FormulaCase::Sample& sample) {
        return formula.run(sample, finish, library == Library::kFuses);
      },
      tolerance);
}

}  // namespace opgauge
