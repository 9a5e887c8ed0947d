#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/speed.h"
#include "formats/encoding.h"
#include "model/comparison_table.h"

// `compare` and `fleet` take stored runs, and give their findings as a table.
namespace opgauge {

// Stored runs are looked at once, so they need no margin for repeated looks.
inline constexpr GateRules kRulesForStoredRuns{.significance = 0.05};

struct CompareOptions {
  std::string base;
  // Without a new run, the builds within `base` are compared.
  std::optional<std::string> now;
  std::optional<std::string> base_backend;
  std::optional<std::string> new_backend;
  Encoding encoding;
  // The flags override the defaults. Within one run, the defaults are the run's own rules.
  std::function<GateRules(GateRules defaults)> rules;
};

// Runs that cannot be read or paired throw InputError.
ComparisonTable compare_runs(const CompareOptions& options);

// Cards of one model differ by more than two builds on one card do.
inline constexpr double kFleetThreshold = 0.1;

// The table has one row for each device and case. InputError is thrown unless two or more devices
// were to run the same sweep.
ComparisonTable compare_fleet(const std::vector<std::string>& paths, const Encoding& encoding,
                              const GateRules& rules);

}  // namespace opgauge
