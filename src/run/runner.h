#pragma once

#include <set>
#include <string>
#include <tuple>

#include "analysis/backend_rows.h"
#include "run/outputs.h"
#include "run/progress.h"
#include "run/supervisor.h"

namespace opgauge {

// With --fail-fast, a failure throws this, unless the run has nothing left to do.
struct StoppedAtAFailure : std::exception {};

// A Runner feeds a plan to the supervisor, and its rows to the outputs.
class Runner {
 public:
  // `baselines` is empty, or has the rows of the baseline for each backend.
  Runner(const Plan& plan, Supervisor& supervisor, Outputs& outputs,
         std::span<const BackendRows> baselines, bool fails_fast)
      : plan_(plan),
        supervisor_(supervisor),
        outputs_(outputs),
        baselines_(baselines),
        fails_fast_(fails_fast) {}

  void run_plan();

  // A soak checks the plan again and again, with the next seed each time. A night of this is
  // hundreds of millions of cases, so only a case's first failure of each kind gets a row.
  void soak_until(double seconds_from_start);

  // The backends are shut down, and checked for the faults that only the whole run can show.
  void conclude();

 private:
  void stop_if_due() const;
  void update_progress(const std::vector<Record>& records);

  bool is_new_failure(const Record& record);

  const Plan& plan_;
  Supervisor& supervisor_;
  Outputs& outputs_;
  std::span<const BackendRows> baselines_;
  bool fails_fast_;
  bool has_failed_ = false;
  Progress progress_;
  // A failure is known by its backend, its case, its kind, and whether it counts.
  std::set<std::tuple<std::string, std::string, std::string, bool>> failures_;
};

}  // namespace opgauge
