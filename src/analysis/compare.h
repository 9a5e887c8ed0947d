#pragma once

#include <functional>
#include <optional>
#include <string>

#include "analysis/speed.h"
#include "formats/encoding.h"
#include "model/comparison_table.h"

namespace opgauge {

// Stored runs are looked at once, so they need no margin for repeated looks.
inline constexpr GateRules kRulesForStoredRuns{.significance = 0.05};

struct CompareOptions {
  std::string base;
  std::optional<std::string> now;  // without it, the builds within `base` are compared
  std::optional<std::string> base_backend;
  std::optional<std::string> new_backend;
  Encoding encoding;
  // By default those of the run, for the builds within one.
  std::function<GateRules(GateRules defaults)> rules;
};

// `opgauge compare`. Throws InputError.
ComparisonTable compare_runs(const CompareOptions& options);

}  // namespace opgauge
