#pragma once

#include <array>
#include <set>
#include <string>

#include "run/outputs.h"
#include "run/progress.h"
#include "run/supervisor.h"

namespace opgauge {

// Feeds a plan to the supervisor, and its rows to the outputs.
class Runner {
 public:
  Runner(const Plan& plan, Supervisor& supervisor, Outputs& outputs)
      : plan_(plan), supervisor_(supervisor), outputs_(outputs) {}

  void run_plan();

  // Checks the plan again and again, with the next seed each time. A night of this is hundreds of
  // millions of cases, so they are only counted, but for a case's first failure of each kind.
  void soak_until(double seconds_from_start);

  // Shuts the backends down, and holds each to what only the whole run can show.
  void conclude();

 private:
  void make_way_for(const std::vector<Record>& records);

  bool is_new_failure(const Record& record);

  const Plan& plan_;
  Supervisor& supervisor_;
  Outputs& outputs_;
  Progress progress_;
  std::set<std::array<std::string, 3>> failures_;  // the backend, the case and the kind of reason
};

}  // namespace opgauge
