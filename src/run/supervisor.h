#pragma once

#include <vector>

#include "report/row.h"
#include "run/remote_backend.h"
#include "sweep/plan.h"

namespace opgauge {

// Checks a case on each backend, then times them in alternating rounds, so that drift cancels.
// Gives one row for each backend.
std::vector<Row> run_case(const PlannedCase& planned, std::vector<RemoteBackend>& backends);

}  // namespace opgauge
