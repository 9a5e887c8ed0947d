#pragma once

#include <chrono>
#include <functional>
#include <map>

#include "backend/backend.h"
#include "base/files.h"
#include "ops/case.h"

namespace opgauge {

// This watches the memory in use, on the device and in this process. It also grows for honest
// reasons: a cache fills, or another process takes some. So growth only starts a test, in which one
// call is repeated, and a leak is memory that those calls go on losing.
class LeakWatch {
 public:
  explicit LeakWatch(const Backend& backend);

  // The worker calls this after each case that has run. It says how the case's call leaks.
  OptionalError find_leak(const Case& test_case);

 private:
  using Clock = std::chrono::steady_clock;

  // Use is in bytes from no particular zero, and leaves out the tool's spare buffers.
  struct Use {
    double process = 0;
    double device = 0;
  };

  // This decides by the calls that a step has made, and the time that it has taken.
  using StepGoesOn = std::function<bool(int64_t calls, Clock::duration time)>;

  double process_use() const;
  Use measure() const;
  int call(const Case& test_case) const;
  OptionalError test_for_leak(const Case& test_case, const StepGoesOn& goes_on) const;

  const Backend& backend_;
  FileDescriptor statm_;
  Use lowest_;  // Each test resets the lowest use.
  Use latest_;
  Use highest_;  // The highest use is measured only after a test.
  int64_t cases_since_test_ = 0;
  Clock::time_point started_;
  Clock::time_point tested_;
  Clock::time_point measured_{};
  Case::Kind measured_kind_{};
  // This counts the tests that found no leak, yet left more memory than ever in use.
  std::map<Case::Kind, int> false_alarms_;
};

}  // namespace opgauge
