#include "check/grader.h"

#include <fmt/format.h>

#include "base/text.h"

namespace opgauge {

Grader::Grader(const BackendInfo& backend, const Case& test_case, uint64_t seed,
               std::span<const Tolerance> tolerances)
    : backend_(backend),
      case_(test_case),
      seed_(seed),
      tolerances_(tolerances),
      variants_(test_case.op->variants(test_case)) {
  judges_.reserve(tolerances.size());
  for (const Tolerance& tolerance : tolerances) {
    judges_.push_back(make_judge(test_case, seed, golden(), {tolerance}));
  }
}

void Grader::add(const DeviceTensor::Block& block) {
  for (const auto& judge : judges_) judge->add(block);
}

CaseResult Grader::conclude(const DeviceTensor& output) const {
  auto [judgement, notes] = rule(judges_.front()->judgement(), tolerances_.front(), output);
  if (judgement.verdict() == Verdict::kUnchecked) {
    notes.insert(notes.begin(),
                 fmt::format("unjudged: {} of {} elements have no bound",
                             judgement.accuracy.unjudged, judgement.accuracy.elements));
  }
  CaseResult result{judgement.verdict(), judgement.error.value_or(join(notes, "; ")),
                    judgement.accuracy};
  if (judgement.grade) result.grade = format_tolerance({*judgement.grade});
  for (size_t i = 1; i < judges_.size(); ++i) {
    const Ruling other = rule(judges_[i]->judgement(), tolerances_[i], output);
    result.other_verdicts.push_back(other.judgement.verdict());
  }
  return result;
}

// Where honest libraries differ, any one reading will do, but it must fit the whole output.
Grader::Ruling Grader::rule(const Judgement& as_specified, const Tolerance& tolerance,
                            const DeviceTensor& output) const {
  Ruling failure{as_specified, {}};
  if (!as_specified.error || backend_.contract == Product::kFull) return failure;
  for (const Allowance& allowance : allowances(tolerance)) {
    Ruling ruling = rule_with(allowance, output);
    const Judgement& found = ruling.judgement;
    if (!found.error) {
      // To leave most elements unjudged, with no known cause, explains nothing.
      if (!is_most(found.unexplained, found.accuracy.elements)) return ruling;
    } else if (allowance.variant == &variants_.front() || allowance.variant->is_known_on) {
      // A failure is told without what the product is known to do.
      failure = std::move(ruling);
    }
  }
  return failure;
}

std::vector<Grader::Allowance> Grader::allowances(const Tolerance& tolerance) const {
  const bool is_granted =
      tolerance.profile == Tolerance::Profile::kFormula && grants_native(case_, backend_.contract);
  std::vector<Allowance> result;
  if (backend_.saturates) result.push_back({&variants_.front(), tolerance, false});
  for (const ReferenceVariant& variant : std::span(variants_).subspan(is_granted ? 0 : 1)) {
    if (variant.is_known_on != nullptr && !variant.is_known_on(backend_.contract)) continue;
    const Tolerance native{Tolerance::Profile::kNative};
    result.push_back({&variant, is_granted ? native : tolerance, is_granted});
  }
  return result;
}

Grader::Ruling Grader::rule_with(const Allowance& allowance, const DeviceTensor& output) const {
  const ReferenceVariant& variant = *allowance.variant;
  const std::unique_ptr<Judge> judge =
      make_judge(case_, seed_, *variant.golden, {allowance.tolerance, backend_.saturates});
  output.read([&](const DeviceTensor::Block& block) { judge->add(block); });
  Ruling ruling{judge->judgement(), {}};
  if (!variant.name.empty()) {
    ruling.notes.push_back(variant.name);
  } else if (allowance.is_granted) {
    ruling.notes.emplace_back("the contract grants native");
  }
  if (backend_.saturates) ruling.notes.emplace_back("saturates");
  return ruling;
}

}  // namespace opgauge
