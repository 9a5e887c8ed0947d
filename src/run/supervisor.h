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

// Takes cases through every backend, and watches that their devices stay alive.
class Supervisor {
 public:
  struct Listener {
    std::function<void(const PlannedCase&)> on_start;
    std::function<void(std::vector<Record>)> on_end;  // one for each backend
  };

  Supervisor(std::vector<RemoteBackend>& backends, const GateSetup& gate, size_t cases_in_run,
             DumpOptions dump, bool shrinks);

  // The cases end in their order. In a repeat, skipping a case that ran before is a failure.
  // Throws UnusableError if a device dies.
  void run(std::span<const PlannedCase> cases, const Listener& listener, bool is_repeat = false);

  std::vector<RemoteBackend>& backends() { return backends_; }

 private:
  // What is known of one backend.
  struct History {
    DeviceHealth health;
    EarlierCaseSearch search;
    std::unordered_set<std::string> skipped;
    std::unordered_set<std::string>
        failed;  // in a soak these get no further dump, search or shrinking
  };

  CaseRun check(const PlannedCase& planned, const Meanwhile& meanwhile);
  std::vector<Record> conclude(CaseRun case_run, bool is_repeat);

  std::vector<RemoteBackend>& backends_;
  const GateSetup& gate_;
  size_t cases_in_run_;
  DumpOptions dump_;
  bool shrinks_;
  std::vector<History> histories_;
};

}  // namespace opgauge
