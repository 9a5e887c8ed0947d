#pragma once

#include <span>
#include <vector>

#include "config/plan.h"
#include "model/gate_setup.h"
#include "run/backend_run.h"

namespace opgauge {

// A CaseRun takes one case through every backend. The backends take turns, so that drift cancels.
class CaseRun {
 public:
  // This checks the case on each backend, with the dump options of that backend.
  CaseRun(const PlannedCase& planned, std::vector<RemoteBackend>& backends,
          std::span<const DumpOptions> dumps);

  const PlannedCase& planned() const { return planned_; }
  Row& row(size_t backend) { return backend_runs_[backend].row(); }
  bool has_lost_a_worker() const;

  bool is_done() const;

  // This times one round on each backend. Noise may then call for more rounds than were planned.
  void time_round(const GateSetup& gate, size_t cases_in_run);

  // Each backend gives one row.
  std::vector<Row> finish() &&;

 private:
  bool is_uncertain() const;
  bool is_undecided(const GateSetup& gate, size_t cases_in_run) const;

  const PlannedCase& planned_;
  std::vector<BackendRun> backend_runs_;
  int rounds_done_ = 0;
  int multiple_ = 1;  // The case is to get this many times its planned rounds.
};

}  // namespace opgauge
