#include "ops/probes.h"

#include <algorithm>
#include <cmath>

#include "ops/promotion.h"

namespace opgauge {
namespace {

// Past this length, the partial sums of a product could need over 24 bits with a fine digit. Two
// large terms then show in its place whether a sum keeps 13 bits.
constexpr int64_t kMostFineTerms = 1 << 17;

// These are the facts about the sums of a case that decide its probes.
struct Sums {
  // This input supplies the terms of the first sum.
  const Operand* input = nullptr;
  int64_t longest = 0;
  // No term is a square, and no function is approximated.
  bool are_linear = true;
};

bool takes_probes(const Operand& input) {
  return !is_integral(input.dtype) && !input.argument->domain;
}

const Operand* first_input(const Case& test_case, const std::vector<Step>& steps,
                           const Step& step) {
  if (!step.argument.empty()) {
    const Operand& operand = test_case[step.argument];
    return operand.argument->is_read() && takes_probes(operand) ? &operand : nullptr;
  }
  for (const size_t input : step.inputs()) {
    if (const Operand* found = first_input(test_case, steps, steps[input])) return found;
  }
  return nullptr;
}

Sums sums_of(const Case& test_case) {
  using enum Primitive;
  Sums sums;
  if (test_case.op->is_elementwise || test_case.op->formulas.empty()) return sums;
  for (const Operand* output : test_case.outputs()) {
    const Program program = program_of(test_case, test_case.op->formulas.front(), *output);
    const std::vector<Step>& steps = program.steps();
    for (const Step& step : steps) {
      const bool squares = step.primitive == kSquaredDeviations ||
                           (step.primitive == kMultiply && step.operands[0] == step.operands[1]);
      sums.are_linear &= !squares && !is_approximated(step.primitive);
      // A probe is also full of ties, which ordinary data lacks.
      const bool breaks_ties = step.primitive == kFind && step.text != "any";
      if (!breaks_ties && (!is_a_sum(step.primitive) || is_integral(output->dtype))) continue;
      if (sums.input == nullptr) sums.input = first_input(test_case, steps, step);
      sums.longest = std::max(sums.longest, program.terms_of(step));
    }
  }
  return sums;
}

// The mean is as large as the dtype and an exact sum allow, and exp(96) overflows in fp32.
double large_mean(DType dtype, int64_t terms) {
  double mean = dtype == DType::kBf16 ? 192 : 1536;
  while (mean > 96 && mean * double(terms) > 0x1p24) mean /= 2;
  return mean;
}

}  // namespace

std::vector<Variation> probes_of(const Case& test_case) {
  using enum Variation;
  const Sums sums = sums_of(test_case);
  if (sums.input == nullptr || !test_case.needs_a_kernel()) return {};
  if (!sums.are_linear) return {kExactSums, kLargeMean, kTinyValues};
  return sums.longest > kMostFineTerms ? std::vector{kExactSums, kLargeTerms}
                                       : std::vector{kExactSums};
}

std::string_view describe_probe(Variation variation) {
  if (variation == Variation::kLargeMean) return "on inputs with a large mean";
  return variation == Variation::kTinyValues ? "on tiny inputs" : "on inputs whose sums are exact";
}

std::vector<std::pair<Variation, Probe>> probe_data(const Case& test_case, const Operand& input) {
  const Sums sums = sums_of(test_case);
  if (sums.input == nullptr || !takes_probes(input)) return {};
  const Probe plain{input.shape, &input == sums.input && sums.are_linear};
  Probe exact = plain;
  Probe large = plain;
  Probe shifted = plain;
  Probe tiny = plain;
  if (input.shape == sums.input->shape) tiny.scale = 0x1p-10;
  if (&input == sums.input) {
    if (!sums.are_linear || sums.longest > kMostFineTerms) {
      exact.ends = std::clamp(binade(std::sqrt(double(sums.longest)) / 4), 1.0, 256.0);
    } else {
      exact.fine = std::max(0x1p-11, 2 * format_of(input.dtype).epsilon);
    }
    large.ends = 4096;
    large.fine = large.first = 1;
    shifted.mean = large_mean(input.dtype, sums.longest);
  }
  return {{Variation::kExactSums, exact},
          {Variation::kLargeTerms, large},
          {Variation::kLargeMean, shifted},
          {Variation::kTinyValues, tiny}};
}

}  // namespace opgauge
