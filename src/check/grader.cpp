#include "check/grader.h"

namespace opgauge {

Grader::Grader(const CheckContext& context, const Case& test_case, const Operand& output,
               std::span<const Tolerance> tolerances)
    : context_(context),
      case_(test_case),
      output_(output),
      tolerances_(tolerances),
      variants_(context.reference(test_case, output, context.seed)) {
  judges_.reserve(tolerances.size());
  for (const Tolerance& tolerance : tolerances) {
    judges_.push_back(
        make_judge(test_case, output, context.seed, *variants_.front().golden, {tolerance}));
  }
}

void Grader::add(const DeviceTensor::Block& block) {
  for (const auto& judge : judges_) judge->add(block);
}

// Where honest libraries differ, any one variant will do, but it must fit the whole output.
ValueCheck Grader::conclude(const DeviceTensor& tensor, size_t tolerance) const {
  ValueCheck reported = judges_[tolerance]->conclude();
  const bool is_ours = context_.backend.contract == Product::kFull && case_.op->is_tuned();
  if (!reported.error || is_ours) return reported;
  for (const Allowance& allowance : allowances(tolerances_[tolerance])) {
    ValueCheck found = check_with(allowance, tensor);
    if (!found.error) {
      // An allowance explains nothing if it leaves most elements unjudged with no known cause.
      if (!is_most(found.unexplained, found.accuracy.elements)) return found;
    } else if (allowance.variant == &variants_.front() || allowance.variant->is_known_on ||
               !allowance.variant->grade.empty()) {
      // A failure is reported without the errors that the product is known to make.
      reported = std::move(found);
    }
  }
  return reported;
}

std::vector<Grader::Allowance> Grader::allowances(const Tolerance& tolerance) const {
  const BackendInfo& backend = context_.backend;
  const bool is_granted =
      tolerance.profile == Tolerance::Profile::kFormula && grants_native(case_, backend.contract);
  std::vector<Allowance> result;
  if (backend.saturates) result.push_back({&variants_.front(), tolerance, false});
  for (const ReferenceVariant& variant : std::span(variants_).subspan(is_granted ? 0 : 1)) {
    if (variant.is_known_on != nullptr && !variant.is_known_on(backend.contract)) continue;
    const Tolerance native{Tolerance::Profile::kNative};
    result.push_back({&variant, is_granted ? native : tolerance, is_granted});
  }
  return result;
}

ValueCheck Grader::check_with(const Allowance& allowance, const DeviceTensor& tensor) const {
  const ReferenceVariant& variant = *allowance.variant;
  const bool saturates = context_.backend.saturates;
  const std::unique_ptr<Judge> judge =
      make_judge(case_, output_, context_.seed, *variant.golden, {allowance.tolerance, saturates});
  tensor.read([&](const DeviceTensor::Block& block) { judge->add(block); });
  ValueCheck found = judge->conclude();
  if (!variant.name.empty()) {
    found.notes.push_back(variant.name);
  } else if (allowance.is_granted) {
    found.notes.emplace_back("the contract grants native");
  }
  if (!variant.grade.empty()) {
    found.grade.reset();
    if (found.verdict() == Verdict::kPass) found.loose_grade = variant.grade;
  }
  if (saturates) found.notes.emplace_back("saturates");
  return found;
}

bool meets_first_formula(const CheckContext& context, const Case& test_case, const Operand& output,
                         const Tolerance& tolerance, const DeviceTensor& tensor) {
  // A fixed tolerance may limit a mean, which depends on the elements that are left unjudged.
  if (!is_derived(tolerance.profile)) return false;
  if (test_case.op->formulas.size() < 2 || output.expected) return false;
  const auto golden =
      context.reference(test_case, output, context.seed).front().golden->of_first_formula();
  if (!golden) return false;
  const std::unique_ptr<Judge> judge =
      make_judge(test_case, output, context.seed, *golden, {tolerance});
  tensor.read([&](const DeviceTensor::Block& block) { judge->add(block); });
  const ValueCheck found = judge->conclude();
  return !found.error && found.accuracy.unjudged == 0;
}

}  // namespace opgauge
