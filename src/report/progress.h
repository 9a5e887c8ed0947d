#pragma once

#include <chrono>

#include "sweep/plan.h"

namespace opgauge {

// One line on standard error, when that is a terminal: how far the run is, and how long is left.
class Progress {
 public:
  explicit Progress(const Plan& plan);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { hide(); }

  void start_case(const PlannedCase& planned);
  void end_case(const PlannedCase& planned, bool failed);

  // Clears the line, so that something else can be printed.
  void hide();

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  bool visible_ = false;
  size_t cases_;
  size_t done_ = 0;
  size_t failed_ = 0;
  double total_cost_ = 0;
  double done_cost_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_drawn_;
};

}  // namespace opgauge
