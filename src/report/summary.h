#pragma once

#include <array>
#include <set>
#include <string>
#include <vector>

#include "base/errors.h"
#include "report/row.h"

namespace opgauge {

// What a run comes to.
class Summary {
 public:
  struct BackendTotals {
    std::string label;
    std::string device;
    std::array<int64_t, kVerdictNames.names.size()> verdicts{};
    int64_t weak = 0;
    double log_ratio_sum = 0;
    int64_t ratios = 0;
    std::set<std::string> exercised{};

    int64_t count(Verdict verdict) const { return verdicts.at(static_cast<size_t>(verdict)); }
  };

  void add(const Row& row);

  const std::vector<BackendTotals>& backends() const { return backends_; }

  // Passed only if each backend ran something, and nothing failed.
  ExitCode exit_code() const;

  // A line or two for each backend.
  std::string text() const;

 private:
  std::vector<BackendTotals> backends_;
  std::set<std::string> attempted_;
};

}  // namespace opgauge
