#pragma once

#include <string>
#include <vector>

#include "store/stored_run.h"

namespace opgauge {

// Reads the shards of one run, and gives them in the order of their indexes. Throws InputError for
// one that is missing, repeated, unfinished, or of another sweep, version, library or device.
std::vector<StoredRun> read_shards(const std::vector<std::string>& paths, const Encoding& encoding);

}  // namespace opgauge
