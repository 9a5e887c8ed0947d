#pragma once

#include <set>
#include <string>
#include <vector>

#include "config/plan.h"
#include "run/remote_backend.h"

namespace opgauge {

// This gives a message for each entry point that the backend exports, but that refused every real
// case of the plan. Those cases may all have a dtype that the entry point lacks, so it first gets
// their shape in the commonest dtypes. `exercised` has the symbols that did run a kernel.
std::vector<std::string> find_dead_entry_points(const Plan& plan,
                                                const std::set<std::string>& exercised,
                                                RemoteBackend& backend);

// This says why the run does not vouch for the library that the user named. Either other files
// supplied every entry point in `exercised`, or one of them stood in for an entry point in `called`
// that the library misnames.
OptionalError supplier_fault(const RemoteBackend& backend, const std::set<std::string>& exercised,
                             const std::set<std::string>& called);

}  // namespace opgauge
