#pragma once

#include <string>
#include <vector>

#include "store/stored_run.h"

namespace opgauge {

// The shards of one run are returned in the order of their indexes. InputError names a shard that
// is missing, repeated, unfinished, or of another sweep, version, library, operator or device.
std::vector<StoredRun> read_shards(const std::vector<std::string>& paths, const Encoding& encoding);

// The result has the rows and the manifest of the whole run, but no path and no verdict yet.
StoredRun join_shards(std::vector<StoredRun> shards);

}  // namespace opgauge
