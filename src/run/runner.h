#pragma once

#include "report/progress.h"
#include "run/outputs.h"
#include "run/supervisor.h"

namespace opgauge {

// Feeds a plan to the supervisor, and its rows to the outputs.
class Runner {
 public:
  Runner(const Plan& plan, Supervisor& supervisor, Outputs& outputs)
      : plan_(plan), supervisor_(supervisor), outputs_(outputs) {}

  void run_plan();

  // Checks the plan again and again, with the next seed each time. A night of this is hundreds of
  // millions of cases, so those that pass are counted and only failures get rows.
  void soak_until(double seconds_from_start);

 private:
  void make_way_for(const std::vector<Record>& records);

  const Plan& plan_;
  Supervisor& supervisor_;
  Outputs& outputs_;
  Progress progress_;
};

}  // namespace opgauge
