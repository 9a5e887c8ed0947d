#pragma once

#include <chrono>
#include <set>
#include <utility>

#include "backend/backend.h"
#include "base/file_descriptor.h"
#include "ops/case.h"

namespace opgauge {

// Watches the memory in use, on the device and in this process. It also grows for honest reasons: a
// cache fills, or another process takes some. So growth only starts a test, in which one call is
// repeated, and a leak is memory that those calls go on losing.
class LeakWatch {
 public:
  explicit LeakWatch(const Backend& backend);

  // To be called after each case that has run. Gives a failure's reason if its call leaks.
  Objection find_leak(const Case& test);

 private:
  using Clock = std::chrono::steady_clock;

  // In bytes, from no particular zero, and without the tool's spare buffers.
  struct Use {
    double process = 0;
    double device = 0;
  };

  // Cases of one kind mostly run the same code.
  using CaseKind = std::pair<const Op*, DType>;

  double process_use() const;
  Use measure() const;
  void call(const Case& test) const;
  Objection test_for_leak(const Case& test, int64_t calls_at_most,
                          Clock::duration time_at_most) const;

  const Backend& backend_;
  FileDescriptor statm_;
  Use lowest_;  // since the latest test
  Use latest_;
  int64_t cases_since_test_ = 0;
  Clock::time_point tested_;
  Clock::time_point measured_{};
  CaseKind measured_kind_{};
  std::set<CaseKind> cleared_;  // by a test
};

}  // namespace opgauge
