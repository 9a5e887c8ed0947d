#pragma once

#include <functional>
#include <span>
#include <unordered_set>
#include <vector>

#include "report/record.h"
#include "run/health.h"
#include "run/heat.h"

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

 private:
  std::vector<Record> conclude(Heat heat, bool is_repeat);

  std::vector<RemoteBackend>& backends_;
  const GateSetup& gate_;
  size_t cases_in_run_;
  DumpOptions dump_;
  bool shrinks_;
  std::vector<Health> health_;
  std::vector<std::unordered_set<std::string>> skipped_;
};

}  // namespace opgauge
