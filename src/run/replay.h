#pragma once

#include <string>

#include "config/settings_rules.h"
#include "ops/case.h"
#include "run/remote_backend.h"

namespace opgauge {

// A shell command that runs this one case again, on the same bits and in the same way.
// The `earlier` cases run before it.
std::string replay_command(const Case& test_case, const RunSettings& settings,
                           const RemoteBackend& backend,
                           const std::vector<std::string>& earlier = {});

}  // namespace opgauge
