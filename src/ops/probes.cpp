#include "ops/probes.h"

#include <algorithm>
#include <cmath>

#include "ops/promotion.h"

namespace opgauge {
namespace {

// Past this length, the partial sums of a product could need over 24 bits with a fine digit. Two
// large terms then show in its place whether a sum keeps 13 bits.
constexpr int64_t kMostFineTerms = 1 << 17;

// These are the facts about the formula of a case that decide its probes.
struct Survey {
  // This input supplies the first sum or choice, and the second one the other factor of a product.
  const Operand* input = nullptr;
  const Operand* second = nullptr;
  // The first step works along these axes of the input, if that is known.
  std::vector<size_t> axes;
  int64_t longest = 0;
  bool adds = false;
  bool chooses = false;
  bool breaks_ties = false;
  // `all` and `any` count the elements that pass a test.
  bool counts = false;
  // No term is a square, and no function is approximated.
  bool is_linear = true;
};

const Operand* first_input(const Case& test_case, const std::vector<Step>& steps, size_t last) {
  std::vector<bool> is_seen(steps.size());
  for (std::vector<size_t> open = {last}; !open.empty();) {
    const Step& step = steps[open.back()];
    const bool is_new = !is_seen[open.back()];
    is_seen[open.back()] = true;
    open.pop_back();
    if (is_new) open.insert(open.end(), step.inputs().rbegin(), step.inputs().rend());
    const Operand* operand = step.argument.empty() ? nullptr : &test_case[step.argument];
    if (operand != nullptr && operand->argument->is_read() && !operand->argument->domain &&
        is_integral(operand->dtype) == is_integral(test_case.first_tensor().dtype)) {
      return operand;
    }
  }
  return nullptr;
}

void add_step(const Case& test_case, const Program& program, const Step& step, Survey& survey) {
  using enum Primitive;
  const std::vector<Step>& steps = program.steps();
  const bool squares = step.primitive == kSquaredDeviations ||
                       (step.primitive == kMultiply && step.operands[0] == step.operands[1]);
  survey.is_linear &= !squares && !is_approximated(step.primitive);
  const bool chooses = step.primitive == kMax || step.primitive == kMin ||
                       step.primitive == kCumMax || step.primitive == kCumMin;
  survey.breaks_ties |= step.primitive == kFind && step.text != "any";
  if (!chooses && !is_a_sum(step.primitive)) return;
  const Step& operand = steps[step.operands[0]];
  const bool counts = !chooses && info_of(operand.primitive).typing == Typing::kPredicate;
  survey.chooses |= chooses;
  survey.counts |= counts;
  survey.adds |= !chooses && !counts && !is_integral(test_case.first_tensor().dtype);
  survey.longest = std::max(survey.longest, program.terms_of(step));
  if (survey.input != nullptr) return;
  survey.input = first_input(test_case, steps, step.operands[0]);
  if (step.primitive == kMatmul) survey.second = first_input(test_case, steps, step.operands[1]);
  if (survey.input != nullptr && survey.input->shape == operand.view.shape) survey.axes = step.axes;
}

Survey survey_of(const Case& test_case) {
  Survey survey;
  const Op& op = *test_case.op;
  if (op.is_elementwise || op.formulas.empty() || !op.goldens.empty() ||
      test_case.has_fixed_inputs())
    return survey;
  for (const Operand* output : test_case.outputs()) {
    const Program program = program_of(test_case, test_case.op->formulas.front(), *output);
    for (const Step& step : program.steps()) add_step(test_case, program, step, survey);
  }
  return survey;
}

// This is the first NaN or infinity that the input's data plants.
std::optional<double> planted_special(const Operand& input) {
  for (const Number value : input.data.planted) {
    if (!std::isfinite(value) && !is_integral(input.dtype)) return static_cast<double>(value);
  }
  return std::nullopt;
}

std::vector<Variation> variations_for(const Survey& survey) {
  using enum Variation;
  std::vector<Variation> probes;
  if (survey.input == nullptr) return probes;
  // The first probe is also full of ties, which ordinary data lacks.
  if (survey.adds || survey.breaks_ties) probes.push_back(kExactSums);
  if (survey.adds && survey.is_linear && survey.longest > kMostFineTerms)
    probes.push_back(kLargeTerms);
  if (survey.adds && survey.is_linear && survey.second != nullptr && survey.second != survey.input)
    probes.push_back(kSecondFactor);
  if (survey.adds && !survey.is_linear) probes.insert(probes.end(), {kLargeMean, kTinyValues});
  if (survey.chooses || survey.counts || (survey.adds && !survey.is_linear))
    probes.push_back(kPeaks);
  if (survey.chooses || survey.counts) probes.push_back(kTroughs);
  // A quarter of a long row is planted, which hides a value that is lost between two blocks.
  if (planted_special(*survey.input)) probes.insert(probes.end(), {kOneSpecial, kRunOfSpecials});
  return probes;
}

// The rows lie along the longest axis that is reduced, or else along the longest of all.
Probe plain_probe(const Survey& survey, const Operand& input) {
  Probe probe;
  const bool knows_axes = input.shape == survey.input->shape && !survey.axes.empty();
  int64_t stride = 1;
  for (size_t axis = input.shape.size(); axis-- > 0;) {
    const int64_t size = std::max<int64_t>(input.shape[axis], 1);
    if (size > probe.length && (!knows_axes || std::ranges::count(survey.axes, axis) > 0))
      probe = {size, stride};
    stride *= size;
  }
  return probe;
}

// The mean is as large as the dtype and an exact sum allow. It is negative, since exp(-112) is 0 in
// fp32, and so also shows a maximum that starts from 0.
double large_mean(DType dtype, int64_t terms) {
  double mean = dtype == DType::kBf16 ? 224 : 1792;
  while (mean > 112 && mean * double(terms) > 0x1p24) mean /= 2;
  return -mean;
}

// An end must show beside the bound of the whole row, but hide no other term. The bound on a sum of
// squares grows with the square of its length.
double size_of_ends(const Survey& survey) {
  const auto length = static_cast<double>(survey.longest);
  const double usual = std::clamp(std::sqrt(length) / 4, 1.0, 256.0);
  return binade(survey.is_linear ? usual : std::clamp(length / 1024, usual, 16384.0));
}

void add_low_digits(const Survey& survey, DType dtype, Probe& probe) {
  if (survey.longest > kMostFineTerms) {
    probe.ends = 4096;
    probe.fine = probe.first = 1;
  } else {
    probe.fine = std::max(0x1p-11, 2 * format_of(dtype).epsilon);
  }
}

// Against zeros or ones, a single element decides `any`, `all` or a bool's maximum.
void add_peaks(const Survey& survey, DType dtype, double sign, Probe& probe) {
  if (survey.counts || dtype == DType::kBool) {
    probe.noise = 0;
    probe.mean = sign > 0 ? 0 : 1;
    probe.peak = sign;
  } else {
    // Every integer type holds these, and exp(128) overflows in fp32.
    probe.mean = is_integral(dtype) ? 64 : 0;
    probe.peak = sign * (is_integral(dtype) ? 60 : 128);
    probe.echo = -probe.peak;
  }
}

Probe probe_for(const Survey& survey, const Operand& input, Variation variation) {
  using enum Variation;
  Probe probe = plain_probe(survey, input);
  const bool is_first = &input == survey.input;
  if (variation == kOneSpecial || variation == kRunOfSpecials) {
    if (is_first) (variation == kOneSpecial ? probe.peak : probe.head) = *planted_special(input);
    return probe;
  }
  if (variation == kPeaks || variation == kTroughs) {
    add_peaks(survey, input.dtype, variation == kPeaks ? 1 : -1, probe);
    if (!is_first) probe.peak = 0;
    return probe;
  }
  if (variation == kTinyValues && input.shape == survey.input->shape) probe.scale = 0x1p-10;
  if (variation == kSecondFactor && &input == survey.second)
    add_low_digits(survey, input.dtype, probe);
  if (!is_first || !survey.adds) return probe;
  probe.cancels = survey.is_linear;
  if (variation == kLargeMean) probe.mean = large_mean(input.dtype, survey.longest);
  if (variation == kExactSums && (!survey.is_linear || survey.longest > kMostFineTerms)) {
    probe.ends = size_of_ends(survey);
  } else if (variation == kExactSums || variation == kLargeTerms) {
    add_low_digits(survey, input.dtype, probe);
  }
  return probe;
}

}  // namespace

std::vector<Variation> probes_of(const Case& test_case) {
  return test_case.needs_a_kernel() ? variations_for(survey_of(test_case))
                                    : std::vector<Variation>();
}

std::string_view describe_probe(Variation variation) {
  if (variation == Variation::kOneSpecial) return "on inputs with one planted value in each row";
  if (variation == Variation::kRunOfSpecials) return "on rows that start with the planted value";
  if (variation >= Variation::kPeaks) return "on inputs with one extreme in each row";
  if (variation == Variation::kLargeMean) return "on inputs with a large mean";
  return variation == Variation::kTinyValues ? "on tiny inputs" : "on inputs whose sums are exact";
}

std::vector<std::pair<Variation, Probe>> probe_data(const Case& test_case, const Operand& input) {
  const Survey survey = survey_of(test_case);
  std::vector<std::pair<Variation, Probe>> probes;
  // An integer beside floats is a mask or an index.
  if (survey.input == nullptr || input.argument->domain ||
      (is_integral(input.dtype) && input.dtype != survey.input->dtype))
    return probes;
  for (const Variation variation : variations_for(survey))
    probes.emplace_back(variation, probe_for(survey, input, variation));
  return probes;
}

}  // namespace opgauge
