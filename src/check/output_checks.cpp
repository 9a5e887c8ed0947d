#include "check/output_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/hash.h"
#include "base/text.h"
#include "check/digest.h"

namespace opgauge {
namespace {

// An output is worse if it has a worse verdict, or else a looser grade, or else a larger error.
bool is_worse(const ValueCheck& a, const ValueCheck& b) {
  const auto rank = [](const ValueCheck& check) {
    const auto grade = std::ranges::find(kGrades, check.grade) - kGrades.begin();
    return std::tuple(check.verdict(), -grade, -check.accuracy.max_ulp.value_or(0));
  };
  return rank(a) < rank(b);
}

}  // namespace

OutputChecks::Scans OutputChecks::scan(std::byte filler) const {
  Scans scans;
  for (const Operand* output : tensors_.outputs())
    scans.push_back(scan_output(*output, tensors_[*output], filler));
  return scans;
}

Failure OutputChecks::wrong_values(const Operand& output, const std::string& error) const {
  return {FailureKind::kWrongValues,
          tensors_.outputs().size() > 1 ? "in " + output.argument->name + ", " + error : error};
}

CaseResult OutputChecks::judge_all(Scans& scans) const {
  std::vector<Verdict> other_verdicts(tolerances_.size() - 1, Verdict::kPass);
  std::vector<ValueCheck> checks;
  uint64_t digest_of_all = 0;
  for (const Operand* output : tensors_.outputs()) {
    const DeviceTensor& tensor = tensors_[*output];
    Grader grader(context_, case_, *output, tolerances_);
    Digest digest(*output);
    const auto judge = [&](const DeviceTensor::Block& block) {
      grader.add(block);
      digest.add(block);
      return !grader.may_vary(block);
    };
    scans.push_back(
        scan_output(*output, tensor, kFirstFiller, judge, DeviceTensor::Effort::kHeavy));
    // mix(0) is 0, so a single output keeps its own digest.
    digest_of_all = mix(digest_of_all) + digest.value();
    checks.push_back(grader.conclude(tensor));
    for (size_t i = 0; i < other_verdicts.size(); ++i) {
      other_verdicts[i] = std::min(other_verdicts[i], grader.conclude(tensor, i + 1).verdict());
    }
  }
  const auto worst = std::ranges::min_element(checks, is_worse);
  CaseResult result{.verdict = worst->verdict(),
                    .accuracy = worst->accuracy,
                    .other_verdicts = std::move(other_verdicts)};
  result.accuracy->digest = digest_of_all;
  for (const ValueCheck& check : checks)
    result.accuracy->bound_share =
        std::max(result.accuracy->bound_share, check.accuracy.bound_share);
  result.accuracy->weak =
      std::ranges::all_of(checks, [](const ValueCheck& check) { return check.accuracy.weak; });
  result.grade = worst->grade ? format_tolerance({*worst->grade}) : worst->loose_grade;
  const Operand& output = *tensors_.outputs()[worst - checks.begin()];
  if (worst->error) {
    result.add_failure(wrong_values(output, *worst->error));
    return result;
  }
  if (result.verdict == Verdict::kUnchecked && !worst->knows_values) {
    result.reason = case_.op->goldens.empty()
                        ? "unjudged: the definition has no formula"
                        : "unjudged: the golden model is run only for the listed dtypes";
  } else if (result.verdict == Verdict::kUnchecked) {
    result.reason = fmt::format("unjudged: {} of {} elements have no bound",
                                worst->accuracy.unjudged, worst->accuracy.elements);
  }
  result.add_note(join(worst->notes, "; "));
  return result;
}

std::optional<Failure> OutputChecks::judge_varied(const Scans& first, Scans& scans,
                                                  std::string_view when) const {
  std::optional<Failure> failure;
  for (const Operand* output : tensors_.outputs()) {
    const DeviceTensor& tensor = tensors_[*output];
    // In a formula of whole tensors, any input may change any element.
    std::optional<Grader> varied;
    if (case_.op->is_elementwise) varied.emplace(context_, case_, *output, tolerances_.first(1));
    const auto judge = [&](const DeviceTensor::Block& block) {
      if (!varied) return false;
      const bool may_vary = varied->may_vary(block);
      if (may_vary) varied->add(block);
      return !may_vary;
    };
    scans.push_back(scan_output(*output, tensor, kFirstFiller, judge));
    const bool is_steady = scans.back().steady_checksum == first[scans.size() - 1].steady_checksum;
    if (failure) continue;
    // A tolerance may limit a share or a mean, so only the whole output can fail it.
    const bool is_in_doubt = !varied || !is_steady || varied->conclude(tensor).error;
    const OptionalError error = is_in_doubt ? error_in(*output) : std::nullopt;
    if (error) {
      failure = wrong_values(*output, fmt::format("{}, {}", *error, when));
    } else if (!is_steady && case_.op->is_deterministic) {
      failure = other_bits(when);
    }
  }
  return failure;
}

OptionalError OutputChecks::error_in(const Operand& output) const {
  const DeviceTensor& tensor = tensors_[output];
  if (meets_first_formula(context_, case_, output, tolerances_.front(), tensor))
    return std::nullopt;
  Grader grader = grader_for(output);
  tensor.read([&](const DeviceTensor::Block& block) { grader.add(block); });
  return grader.conclude(tensor).error;
}

std::optional<Failure> OutputChecks::find_wrong_values() const {
  for (const Operand* output : tensors_.outputs()) {
    if (const OptionalError error = error_in(*output)) return wrong_values(*output, *error);
  }
  return std::nullopt;
}

bool OutputChecks::still_holds_an_input() const {
  return std::ranges::any_of(tensors_.outputs(), [&](const Operand* output) {
    if (!output->overwrites_an_input()) return false;
    const DeviceTensor& tensor = tensors_[*output];
    Grader grader = grader_for(*output);
    tensor.read([&](const DeviceTensor::Block& block) {
      if (tensor.is_mostly_unchanged(block)) grader.add(block);
    });
    return grader.conclude(tensor).error.has_value();
  });
}

}  // namespace opgauge
