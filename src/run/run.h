#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/record_writer.h"
#include "run/remote_backend.h"
#include "sweep/plan.h"

namespace opgauge {

struct RunOptions {
  Selection selection;
  std::vector<BackendSpec> backends;  // at least one
  BackendOptions backend_options;
  std::optional<std::string> out;  // a folder, or "none"; by default a new one
  bool force = false;
  Format format = Format::kTable;
  std::vector<std::string> command;
};

// `opgauge run`, from the configs to the reports.
ExitCode run(const RunOptions& options);

}  // namespace opgauge
