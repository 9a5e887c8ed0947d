#include "model/result.h"

#include <algorithm>

namespace opgauge {

std::string WorstElement::inputs_text() const {
  std::string text;
  for (const auto& [name, value] : inputs) {
    text.append(text.empty() ? "" : " ").append(name).append("=").append(value);
  }
  return text;
}

void CaseResult::add_note(const std::string& note) {
  if (!note.empty()) reason += (reason.empty() ? "" : "; ") + note;
}

// A reason starts with what broke, so earlier notes move behind the first failure.
void CaseResult::add_failure(FailureKind kind, std::string text) {
  if (!failure) std::swap(reason, text);
  add_note(text);
  failure = failure.value_or(kind);
  const Verdict lost = kind == FailureKind::kNoAnswer ? Verdict::kTimeout : Verdict::kCrash;
  verdict = std::min(verdict, kind < FailureKind::kDeviceFault ? Verdict::kFail : lost);
}

CaseResult failed_with(const Failure& failure) {
  CaseResult result;
  result.add_failure(failure);
  return result;
}

}  // namespace opgauge
