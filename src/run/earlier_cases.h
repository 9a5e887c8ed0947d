#pragma once

#include <set>
#include <utility>

#include "base/stopwatch.h"
#include "model/row.h"
#include "run/remote_backend.h"

namespace opgauge {

// This finds out whether a failure needs a case that ran before it, as with a cache whose key
// leaves something out. Its replay command alone would then pass.
class EarlierCaseSearch {
 public:
  // The row must be that of the backend's latest request. This runs the case again in fresh
  // workers, and adds what it learns to the row's reason and replay command. The verdict stays.
  void explain(Row& row, RemoteBackend& backend);

 private:
  Stopwatch since_began_;
  double seconds_spent_ = 0;
  std::set<std::pair<const Op*, FailureKind>> seen_;
};

}  // namespace opgauge
