#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "config/plan.h"
#include "run/remote_backend.h"
#include "store/stored_run.h"

// A row's replay command holds all that is needed to run its case again, so a rerun reads it back.
namespace opgauge {

// This gives a shell command that runs the case again, on the same bits and in the same way. The
// `earlier` cases run before it.
std::string replay_command(const PackedCase& packed, const RunSettings& settings,
                           const RemoteBackend& backend, std::span<const PackedCase> earlier = {});

struct FailedCases {
  std::vector<Selection::Rerun> cases;
  // These flags concern the whole run, as --backend does. Each has its distinct values.
  std::map<std::string, std::vector<std::string>> flags;
  bool run_passed = false;
};

// Known failures, and those of a gate's base build, are left out. This throws InputError.
FailedCases read_failed_cases(const std::string& path, const Encoding& encoding);

}  // namespace opgauge
