#pragma once

#include <chrono>
#include <span>

#include "config/plan.h"

namespace opgauge {

// If standard error is a terminal, one line there shows how far the run is and how long is left.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { hide(); }

  void expect(std::span<const PlannedCase> cases);
  void start_case(const PlannedCase& planned);
  void end_case(const PlannedCase& planned);
  void start_soak_case(const PlannedCase& planned, uint64_t pass, double seconds_left);
  void count_failure() { ++failed_; }
  double elapsed_seconds() const;

  // The line must be hidden before anything else is printed.
  void hide();

 private:
  void draw(const std::string& position, std::optional<double> seconds_left,
            const PlannedCase& planned);

  bool enabled_;
  bool visible_ = false;
  size_t cases_ = 0;
  size_t started_ = 0;
  size_t failed_ = 0;
  double total_cost_ = 0;
  double done_cost_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double last_drawn_ = 0;
};

}  // namespace opgauge
