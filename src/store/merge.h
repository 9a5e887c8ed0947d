#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/errors.h"
#include "formats/encoding.h"
#include "report/record_writer.h"

namespace opgauge {

struct MergeOptions {
  std::vector<std::string> shards;
  Encoding encoding;
  std::filesystem::path out;
  bool force = false;
  Format format = Format::kTable;
  std::vector<std::string> command;
};

// `opgauge merge`: writes the run that the shards are the parts of, and gives that run's verdict.
// Throws InputError, with nothing written, unless they are exactly its parts and all finished.
ExitCode merge(const MergeOptions& options);

}  // namespace opgauge
