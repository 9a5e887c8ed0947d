#include "check/grader.h"

#include <fmt/format.h>

#include "base/text.h"

namespace opgauge {

Grader::Grader(const BackendInfo& backend, const Case& test, uint64_t seed,
               std::span<const Tolerance> tolerances)
    : backend_(backend),
      case_(test),
      seed_(seed),
      tolerances_(tolerances),
      readings_(test.op->readings(test)) {
  judges_.reserve(tolerances.size());
  for (const Tolerance& tolerance : tolerances) {
    judges_.push_back(make_judge(test, seed, golden(), {tolerance}));
  }
}

void Grader::add(const DeviceTensor::Block& block) {
  for (const auto& judge : judges_) judge->add(block);
}

Outcome Grader::conclude(const DeviceTensor& output) const {
  auto [judgement, notes] = rule(judges_.front()->judgement(), tolerances_.front(), output);
  if (judgement.verdict() == Verdict::kUnchecked) {
    notes.insert(notes.begin(),
                 fmt::format("unjudged: {} of {} elements have no bound",
                             judgement.accuracy.unjudged, judgement.accuracy.elements));
  }
  Outcome outcome{judgement.verdict(), judgement.objection.value_or(join(notes, "; ")),
                  judgement.accuracy};
  if (judgement.grade) outcome.grade = format_tolerance({*judgement.grade});
  for (size_t i = 1; i < judges_.size(); ++i) {
    const Ruling other = rule(judges_[i]->judgement(), tolerances_[i], output);
    outcome.other_verdicts.push_back(other.judgement.verdict());
  }
  return outcome;
}

// Where honest libraries differ, any one reading will do, but it must fit the whole output.
Grader::Ruling Grader::rule(const Judgement& as_specified, const Tolerance& tolerance,
                            const DeviceTensor& output) const {
  Ruling failure{as_specified, {}};
  if (!as_specified.objection || backend_.contract == Product::kFull) return failure;
  for (const Allowance& allowance : allowances(tolerance)) {
    Ruling ruling = rule_with(allowance, output);
    const Judgement& found = ruling.judgement;
    if (!found.objection) {
      // To leave most elements unjudged, with no known cause, explains nothing.
      if (!is_most(found.unexplained, found.accuracy.elements)) return ruling;
    } else if (allowance.reading == &readings_.front() || allowance.reading->is_known_on) {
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
  if (backend_.saturates) result.push_back({&readings_.front(), tolerance, false});
  for (const Reading& reading : std::span(readings_).subspan(is_granted ? 0 : 1)) {
    if (reading.is_known_on != nullptr && !reading.is_known_on(backend_.contract)) continue;
    const Tolerance native{Tolerance::Profile::kNative};
    result.push_back({&reading, is_granted ? native : tolerance, is_granted});
  }
  return result;
}

Grader::Ruling Grader::rule_with(const Allowance& allowance, const DeviceTensor& output) const {
  const Reading& reading = *allowance.reading;
  const std::unique_ptr<Judge> judge =
      make_judge(case_, seed_, *reading.golden, {allowance.tolerance, backend_.saturates});
  output.read([&](const DeviceTensor::Block& block) { judge->add(block); });
  Ruling ruling{judge->judgement(), {}};
  if (!reading.name.empty()) {
    ruling.notes.push_back(reading.name);
  } else if (allowance.is_granted) {
    ruling.notes.emplace_back("the contract grants native");
  }
  if (backend_.saturates) ruling.notes.emplace_back("saturates");
  return ruling;
}

}  // namespace opgauge
