#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/plan.h"
#include "run/gating.h"
#include "run/outputs.h"
#include "run/remote_backend.h"

namespace opgauge {

struct RunOptions {
  Selection selection;
  std::optional<Shard> shard;
  std::vector<BackendSpec> backends;  // at least one
  BackendOptions backend_options;
  bool all_devices = false;
  Gating gating = Gating::kAuto;
  GateRules rules;
  OutputOptions output;
  std::optional<double> soak_seconds;
  bool shrink = false;
  bool dump = false;
  std::vector<std::string> command;
};

// `opgauge run`, from the configs to the reports.
ExitCode run(const RunOptions& options);

}  // namespace opgauge
