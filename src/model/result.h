#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/failure.h"

namespace opgauge {

// Reports list the verdicts in this order, from the worst. The supervisor turns a failure that the
// user has declared as known into kXfail.
enum class Verdict { kFail, kCrash, kTimeout, kXfail, kSkipped, kUnchecked, kPass };
inline constexpr EnumNames<Verdict, 7> kVerdictNames{
    "verdict", {"fail", "crash", "timeout", "xfail", "skipped", "unchecked", "pass"}};

inline bool is_failure(Verdict verdict) { return verdict <= Verdict::kTimeout; }
inline bool is_lost(Verdict verdict) { return is_failure(verdict) && verdict != Verdict::kFail; }

// The worst element comes nearest to its bound, or goes furthest past the bound.
struct WorstElement {
  std::string index;
  std::vector<std::pair<std::string, std::string>> inputs;  // {"self", "0.5"}
  std::string result;
  std::string expected;
  double bound = 0;

  std::string inputs_text() const;
};

// A bucket counts the elements whose error in ULPs is at most its limit, and above the limit before
// it. The last bucket counts the rest.
inline constexpr std::array kUlpBucketLimits = {0.5, 1.0, 2.0, 4.0, 16.0, 256.0};
using UlpHistogram = std::array<int64_t, kUlpBucketLimits.size() + 1>;

// These are the figures of one output. docs/reports.md explains each under its column.
struct Accuracy {
  int64_t elements = 0;
  int64_t mismatches = 0;
  int64_t unjudged = 0;
  // The worst element of any output has this error, as a share of its bound.
  std::optional<double> bound_share;
  std::optional<double> max_ulp;
  std::optional<double> max_abs_err;
  std::optional<double> max_rel_err;
  std::optional<double> mere;
  std::optional<double> mare;
  std::optional<UlpHistogram> ulp_histogram;
  // The digest and `weak` also cover all the outputs of a case.
  uint64_t digest = 0;
  bool weak = false;
  std::optional<WorstElement> worst;
};

// The timed launches must give these checksums of the checked outputs. `varied` is the one under
// Variation::kMiddle.
struct CheckedBits {
  uint64_t plain = 0;
  uint64_t varied = 0;
};

// This is what one case came to on one backend. The accuracy is that of its worst output.
struct CaseResult {
  Verdict verdict = Verdict::kUnchecked;
  std::string reason{};
  std::optional<Accuracy> accuracy{};
  // The reason starts with the first failure, which has this kind.
  std::optional<FailureKind> failure{};
  // Each tolerance after the first has a verdict here.
  std::vector<Verdict> other_verdicts{};
  std::string dump_folder{};
  // The grade is the tightest tolerance that the values met.
  std::string grade{};
  // A case has no checked bits if a check failed.
  std::optional<CheckedBits> bits{};

  void add_note(const std::string& note);
  void add_failure(FailureKind kind, std::string text);
  void add_failure(const Failure& added) { add_failure(added.kind, added.reason()); }
};

CaseResult failed_with(const Failure& failure);

}  // namespace opgauge
