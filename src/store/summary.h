#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "store/record.h"
#include "store/supplier_list.h"

namespace opgauge {

// What a run comes to.
class Summary {
 public:
  struct BackendTotals {
    std::string label;
    std::string device;
    std::string device_index;
    std::array<int64_t, kVerdictNames.names.size()> verdicts{};
    std::map<std::string, int64_t> other_verdicts{};  // by "strict=fail" and the like
    int64_t weak = 0;
    int64_t only_timed = 0;
    double log_ratio_sum = 0;
    int64_t ratios = 0;
    int64_t repeated_failures = 0;
    std::map<std::string, int64_t> grades{};  // of the passes
    int64_t excused = 0;                      // passes that needed the contract's leave
    std::set<std::string> called{};           // entry points that did not skip
    std::set<std::string> exercised{};        // those of them that had a kernel to run

    int64_t count(Verdict verdict) const { return verdicts.at(static_cast<size_t>(verdict)); }
    int64_t failures() const {
      return count(Verdict::kFail) + count(Verdict::kCrash) + count(Verdict::kTimeout);
    }
    bool is_idle() const { return count(Verdict::kPass) + only_timed + failures() == 0; }
  };

  void set_entry_points(const std::string& label, FileBySymbol files) {
    entry_points_[label] = std::move(files);
  }

  void add(const Record& record);
  // For the later passes of a soak.
  void add_without_row(const Record& record);
  void add_unmet_requirement(std::string message) { unmet_.push_back(std::move(message)); }

  void add_regression(std::string message) { regressions_.push_back(std::move(message)); }

  // Empty ones if the backend has no row.
  const BackendTotals& totals_of(const std::string& label) const;

  const std::vector<BackendTotals>& backends() const { return backends_; }
  const std::vector<std::string>& unmet_requirements() const { return unmet_; }

  const std::vector<std::string>& regressions() const { return regressions_; }

  // Only if each backend ran something, nothing failed or regressed, and every requirement is met.
  bool has_passed() const;

  // A few lines for each backend.
  std::string text() const;

 private:
  std::vector<BackendTotals> backends_;
  std::map<std::string, FileBySymbol> entry_points_;  // by the backend's label
  std::vector<std::string> unmet_;
  std::vector<std::string> regressions_;
};

}  // namespace opgauge
