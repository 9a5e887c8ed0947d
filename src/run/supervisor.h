#pragma once

#include <functional>
#include <span>
#include <unordered_set>
#include <vector>

#include "run/case_run.h"
#include "run/device_health.h"
#include "run/earlier_cases.h"
#include "store/record.h"

namespace opgauge {

// The supervisor takes cases through every backend, and watches that their devices stay alive.
class Supervisor {
 public:
  struct Listener {
    std::function<void(const PlannedCase&)> on_start;
    std::function<void(std::vector<Record>)> on_end;  // Each backend has one record.
  };

  Supervisor(std::vector<RemoteBackend>& backends, const GateSetup& gate, size_t cases_in_run,
             DumpOptions dump, bool shrinks);

  // The cases end in their order. In a repeat, skipping a case that ran before is a failure. This
  // throws UnusableError if a device dies.
  void run(std::span<const PlannedCase> cases, const Listener& listener, bool is_repeat = false);

  std::vector<RemoteBackend>& backends() { return backends_; }

 private:
  // Each backend has a History.
  struct History {
    DeviceHealth health;
    EarlierCaseSearch search;
    std::unordered_set<std::string> skipped;
    // In a soak, these cases get no further dump, search or shrinking.
    std::unordered_set<std::string> failed;
  };

  CaseRun check(const PlannedCase& planned);
  std::vector<Record> conclude(CaseRun case_run, bool is_repeat);

  std::vector<RemoteBackend>& backends_;
  const GateSetup& gate_;
  size_t cases_in_run_;
  DumpOptions dump_;
  bool shrinks_;
  std::vector<History> histories_;
};

}  // namespace opgauge
