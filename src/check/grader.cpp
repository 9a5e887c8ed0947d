#include "check/grader.h"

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
  const auto [judgement, reading] = rule(judges_.front()->judgement(), tolerances_.front(), output);
  Outcome outcome{judgement.verdict(), judgement.objection.value_or(reading), judgement.accuracy};
  if (outcome.verdict == Verdict::kUnchecked) {
    outcome.reason = "the tolerance has no bound for any element";
  }
  for (size_t i = 1; i < judges_.size(); ++i) {
    const Ruling other = rule(judges_[i]->judgement(), tolerances_[i], output);
    outcome.other_verdicts.push_back(other.judgement.verdict());
  }
  return outcome;
}

// Where honest libraries differ, any one reading will do, but it must fit the whole output.
Grader::Ruling Grader::rule(const Judgement& as_specified, const Tolerance& tolerance,
                            const DeviceTensor& output) const {
  const auto under = [&](const Reading& reading, bool saturates) -> Ruling {
    const std::unique_ptr<Judge> judge =
        make_judge(case_, seed_, *reading.golden, {tolerance, saturates});
    output.read([&](const DeviceTensor::Block& block) { judge->add(block); });
    const std::string saturation = reading.name.empty() ? "saturates" : " and saturates";
    return {judge->judgement(), reading.name + (saturates ? saturation : "")};
  };
  Ruling ruling{as_specified, readings_.front().name};
  if (backend_.contract == Product::kFull) return ruling;
  if (ruling.judgement.objection && backend_.saturates) ruling = under(readings_.front(), true);
  for (size_t i = 1; ruling.judgement.objection && i < readings_.size(); ++i) {
    const auto is_known_on = readings_[i].is_known_on;
    if (is_known_on != nullptr && !is_known_on(backend_.contract)) continue;
    // One that judges no element explains nothing.
    Ruling other = under(readings_[i], backend_.saturates);
    if (other.judgement.verdict() == Verdict::kPass) return other;
  }
  return ruling;
}

}  // namespace opgauge
