#pragma once

#include <optional>
#include <set>
#include <string>

#include "run/remote_backend.h"

// Whose code a run has tested. `ran` holds the entry points that ran, such as aclnnSinc.
namespace opgauge {

// Why the run does not vouch for the library that the user named: other files supplied every entry
// point that ran, or one ran in place of a function that the library misnames.
std::optional<std::string> supplier_fault(const RemoteBackend& backend,
                                          const std::set<std::string>& ran);

}  // namespace opgauge
