#pragma once

#include <string>

#include "store/summary.h"

namespace opgauge {

// This text follows the rows of a run. Each line of the first two parts ends with a newline.
struct RunEnding {
  // The summary has a few lines for each backend.
  std::string summary;
  // These lines name the unmet requirements and the regressions, and may end with the folder.
  std::string faults;
  bool passed = false;
  // This says in a few words why the run passed or failed.
  std::string verdict;
};

RunEnding ending_of(const Manifest& manifest, const Summary& summary);

// The text reads "85 pass, 2 skipped".
std::string count_verdicts(const VerdictCounts& counts);

}  // namespace opgauge
