#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "store/manifest.h"
#include "store/record.h"

namespace opgauge {

using FileBySymbol = std::map<std::string, std::string>;
using SymbolsByFile = std::map<std::string, std::vector<std::string>>;

// `ran` holds entry points such as aclnnSinc. An entry point that the backend lacks is left out.
SymbolsByFile group_by_supplier(const FileBySymbol& entry_points, const std::set<std::string>& ran);

// The text reads "aclnnSinc from /my.so; 31 entry points from /libaclnn_cpu.so".
std::string list_suppliers(const SymbolsByFile& suppliers);

// A summary counts the rows of a run, for each backend.
class Summary {
 public:
  struct BackendTotals {
    std::string label;
    std::string device;  // device 0 (Ascend910B3)
    std::string device_index;
    VerdictCounts verdicts{};
    std::map<std::string, int64_t> other_verdicts{};  // strict=fail: 3
    int64_t weak = 0;
    int64_t golden_faults = 0;
    bool is_idle = true;
    double log_ratio_sum = 0;
    int64_t ratios = 0;
    int64_t repeated_failures = 0;
    // The base of a gate has these failures too, or is this backend.
    int64_t excused_failures = 0;
    // Only passes are counted by their grade.
    std::map<std::string, int64_t> grades{};
    // These cases passed only because the contract allows `native` in place of `formula`.
    int64_t allowed_native = 0;
    // An entry point is called by a case that is not skipped, and exercised if a kernel had to run.
    std::set<std::string> called{};
    std::set<std::string> exercised{};
    // Each of these has a valid call that did not fail, so a reader may think that it was tested.
    std::set<std::string> asked_for{};
  };

  Summary() = default;
  explicit Summary(std::span<const Record> records) {
    for (const Record& record : records) add(record);
  }

  void add(const Record& record);
  // The later passes of a soak are counted, but they get no row.
  void add_without_row(const Record& record);

  // The totals are zero if the backend has no row.
  const BackendTotals& totals_of(const std::string& label) const;
  const std::vector<BackendTotals>& backends() const { return backends_; }

 private:
  std::vector<BackendTotals> backends_;
};

struct RunFault {
  enum class Kind { kUnfinished, kIdle, kUnmet, kRegression, kFailedCases, kUnexplained };
  Kind kind;
  std::string message;
};

// A run has passed exactly when it has no fault. The exit code, run.json, the reports and the
// comparisons all ask here. A CSV file alone has no manifest.
std::vector<RunFault> find_faults(const std::optional<Manifest>& manifest, const Summary& summary);

// A warning names each known failure that has expired, matches no case, or now passes.
std::vector<std::string> stale_known_failures(const Manifest& manifest);

}  // namespace opgauge
