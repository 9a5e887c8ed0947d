#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/comparer.h"
#include "formats/encoding.h"
#include "store/stored_run.h"

// `compare` and `fleet` take stored runs, and give their findings as a table.
namespace opgauge {

// Stored runs are looked at once, so they need no margin for repeated looks.
inline constexpr GateRules kRulesForStoredRuns{.significance = 0.05};

struct CompareOptions {
  // The last run is the new one, and the others are its bases. Of a single run, the builds within
  // it are compared.
  std::vector<std::string> runs;
  std::optional<std::string> base_backend;
  std::optional<std::string> new_backend;
  Encoding encoding;
  // The flags override the defaults, which are a run's own rules if it has made this comparison.
  std::function<GateRules(GateRules defaults)> rules;
};

// Runs that cannot be read or paired throw InputError.
ComparisonTable compare_runs(const CompareOptions& options);

// The rows name their backends if there are several pairs of them.
ComparisonTable make_table(const Comparison& comparison, const GateRules& rules,
                           bool names_backends);

// The table gets the title and the facts of a comparison between runs.
void describe_runs(ComparisonTable& table, std::span<const StoredRun> bases, const StoredRun& now);

// Cards of one model differ by more than two builds on one card do.
inline constexpr double kFleetThreshold = 0.1;

// The table has one row for each device and case. InputError is thrown unless two or more devices
// were to run the same sweep.
ComparisonTable compare_fleet(const std::vector<std::string>& paths, const Encoding& encoding,
                              const GateRules& rules);

}  // namespace opgauge
