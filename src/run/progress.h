#pragma once

#include <span>

#include "base/status_line.h"
#include "base/stopwatch.h"
#include "config/plan.h"

namespace opgauge {

// If standard error is a terminal, one line there shows how far the run is and how long is left.
class Progress {
 public:
  void expect(std::span<const PlannedCase> cases);
  void start_case(const PlannedCase& planned);
  void end_case(const PlannedCase& planned);
  void start_soak_case(const PlannedCase& planned, uint64_t pass, double seconds_left);
  void count_failure() { ++failed_; }
  double elapsed_seconds() const { return watch_.seconds(); }

  // The line must be hidden before anything else is printed.
  void hide() { line_.hide(); }

 private:
  void draw(const std::string& position, std::optional<double> seconds_left,
            const PlannedCase& planned);

  StatusLine line_;
  size_t cases_ = 0;
  size_t started_ = 0;
  size_t failed_ = 0;
  double total_cost_ = 0;
  double done_cost_ = 0;
  Stopwatch watch_;
  double last_drawn_ = 0;
};

}  // namespace opgauge
