#pragma once

#include <unordered_set>
#include <vector>

#include "report/record.h"
#include "run/trial.h"
#include "sweep/plan.h"

namespace opgauge {

// Takes cases through every backend, and watches that their devices stay alive.
class Supervisor {
 public:
  Supervisor(std::vector<RemoteBackend>& backends, DumpOptions dump, bool shrinks);

  // Checks the case on each backend, then times them in alternating rounds, so that drift cancels.
  // Gives one record for each backend. In a repeat, skipping a case that ran before is a failure.
  std::vector<Record> run_case(const PlannedCase& planned, bool is_repeat = false);

  // After five cases in a row have been lost on a backend, tries one that should work, and throws
  // UnusableError if that is lost too.
  void require_live_devices();

 private:
  struct Health {
    int losses_in_a_row = 0;
    std::optional<PlannedCase> known_good;  // the smallest that has passed
    std::optional<double> timeout;
    std::unordered_set<std::string> skipped;
  };
  static bool still_works(RemoteBackend& backend, const Health& health);

  std::vector<RemoteBackend>& backends_;
  std::vector<Health> health_;
  DumpOptions dump_;
  bool shrinks_;
};

}  // namespace opgauge
