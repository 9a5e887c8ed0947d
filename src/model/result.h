#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/names.h"

namespace opgauge {

// In the order in which reports list them.
enum class Verdict { kFail, kCrash, kTimeout, kSkipped, kUnchecked, kPass };
inline constexpr EnumNames<Verdict, 6> kVerdictNames{
    "verdict", {"fail", "crash", "timeout", "skipped", "unchecked", "pass"}};

inline bool is_failure(Verdict verdict) { return verdict <= Verdict::kTimeout; }

// The element that comes nearest to its bound, or goes furthest past it.
struct WorstElement {
  std::string index;
  std::string inputs;
  std::string result;
  std::string expected;
  double bound = 0;
};

// Elements whose error in ULPs is up to each limit and above the one before; then the rest.
inline constexpr std::array kUlpBucketLimits = {0.5, 1.0, 2.0, 4.0, 16.0, 256.0};
using UlpHistogram = std::array<int64_t, kUlpBucketLimits.size() + 1>;

struct Accuracy {
  int64_t elements = 0;
  int64_t mismatches = 0;
  int64_t unjudged = 0;
  std::optional<double> max_ulp;
  std::optional<double> max_abs_err;
  std::optional<double> max_rel_err;
  std::optional<double> mere;
  std::optional<double> mare;
  std::optional<UlpHistogram> ulp_histogram;
  uint64_t digest = 0;  // of the output's bits, whatever its layout
  bool weak = false;    // a constant output would have passed
  std::optional<WorstElement> worst;
};

// The digests of an output that was checked, for the timed launches to match.
struct CheckedBits {
  uint64_t plain = 0;
  uint64_t varied = 0;  // with other values in the middle of each input
};

struct CaseResult {
  Verdict verdict = Verdict::kUnchecked;
  std::string reason{};
  std::optional<Accuracy> accuracy{};
  std::vector<Verdict> other_verdicts{};  // under each tolerance after the first
  std::string dump_folder{};
  std::string grade{};                // the tightest tolerance that the values met
  std::optional<CheckedBits> bits{};  // unless a check failed
};

inline void add_note(CaseResult& result, const std::string& note) {
  if (!note.empty()) result.reason += (result.reason.empty() ? "" : "; ") + note;
}

// A reason starts with what broke, so a mere note goes behind.
inline void add_failure(CaseResult& result, std::string reason, Verdict verdict = Verdict::kFail) {
  if (!is_failure(result.verdict)) std::swap(result.reason, reason);
  add_note(result, reason);
  result.verdict = std::min(result.verdict, verdict);
}

// A reason starts with what broke, as in "guard: ...".
inline std::string kind_of_reason(const std::string& reason) {
  return reason.substr(0, reason.find_first_of(":;"));
}

}  // namespace opgauge
