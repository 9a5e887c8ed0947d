#pragma once

#include <set>
#include <string>
#include <vector>

#include "backend/refusal.h"
#include "config/plan.h"
#include "run/remote_backend.h"

// When a backend may refuse to run a case.
namespace opgauge {

// Why this refusal is no failure, if so.
OptionalError excuse_for(const Case& test_case, const BackendInfo& backend, const Refusal& refusal);

// A message for each entry point that the backend exports, and that refused every real case of the
// plan. Those cases may all be of a type that it lacks, so it gets their shape in the commonest
// types first. `exercised` has the symbols that did run a kernel.
std::vector<std::string> find_dead_entry_points(const Plan& plan,
                                                const std::set<std::string>& exercised,
                                                RemoteBackend& backend);

}  // namespace opgauge
