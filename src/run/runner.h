#pragma once

#include <set>
#include <string>
#include <tuple>

#include "run/outputs.h"
#include "run/progress.h"
#include "run/supervisor.h"

namespace opgauge {

// A Runner feeds a plan to the supervisor, and its rows to the outputs.
class Runner {
 public:
  Runner(const Plan& plan, Supervisor& supervisor, Outputs& outputs)
      : plan_(plan), supervisor_(supervisor), outputs_(outputs) {}

  void run_plan();

  // A soak checks the plan again and again, with the next seed each time. A night of this is
  // hundreds of millions of cases, so only a case's first failure of each kind gets a row.
  void soak_until(double seconds_from_start);

  // The backends are shut down, and checked for the faults that only the whole run can show.
  void conclude();

 private:
  void update_progress(const std::vector<Record>& records);

  bool is_new_failure(const Record& record);

  const Plan& plan_;
  Supervisor& supervisor_;
  Outputs& outputs_;
  Progress progress_;
  // A failure is known by its backend, its case and its kind.
  std::set<std::tuple<std::string, std::string, std::string>> failures_;
};

}  // namespace opgauge
