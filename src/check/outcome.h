#pragma once

#include <cstdint>
#include <optional>
#include <string>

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

struct Accuracy {
  int64_t elements = 0;
  int64_t mismatches = 0;
  int64_t unjudged = 0;
  std::optional<double> max_ulp;
  std::optional<double> max_abs_err;
  std::optional<double> max_rel_err;
  uint64_t digest = 0;  // of the output's bits, whatever its layout
  bool weak = false;    // a constant output would have passed
  std::optional<WorstElement> worst;
};

struct Outcome {
  Verdict verdict = Verdict::kUnchecked;
  std::string reason{};
  std::optional<Accuracy> accuracy{};
};

}  // namespace opgauge
