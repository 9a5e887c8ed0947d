#pragma once

#include <span>
#include <vector>

#include "config/plan.h"
#include "model/gate_setup.h"
#include "run/backend_run.h"

namespace opgauge {

// One case on every backend. They take turns at its rounds, so that drift cancels.
class CaseRun {
 public:
  // Checks the case, with the dump options of each backend. `meanwhile` is called for each backend
  // that is asked to.
  CaseRun(const PlannedCase& planned, std::vector<RemoteBackend>& backends,
          std::span<const DumpOptions> dumps, const Meanwhile& meanwhile);

  const PlannedCase& planned() const { return planned_; }
  Row& row(size_t backend) { return backend_runs_[backend].row(); }
  bool has_lost_a_worker() const;
  bool has_passed() const;
  bool is_done() const;

  // One round on each backend, unless it is done. Noise may then call for more than were planned.
  void time_round(const GateSetup& gate, size_t cases_in_run);

  // One row for each backend.
  std::vector<Row> finish() &&;

 private:
  bool is_uncertain() const;
  bool is_undecided(const GateSetup& gate, size_t cases_in_run) const;

  const PlannedCase& planned_;
  std::vector<BackendRun> backend_runs_;
  int rounds_done_ = 0;
  int multiple_ = 1;  // of the planned rounds, which it is to have
};

}  // namespace opgauge
