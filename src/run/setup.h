#pragma once

#include "run/commands.h"

// These functions fill in what run.json says of how a run was set up.
namespace opgauge {

// The plan is cut down to the shard. The manifest describes that part, and the whole that it was.
Manifest describe_plan(Plan& plan, const std::optional<Shard>& shard);

// The manifest gains the command, the backends and the gate between them. Its known failures learn
// which backends they concern.
void describe_setup(Manifest& manifest, const RunOptions& options,
                    const std::vector<RemoteBackend>& backends);

// This comes after the cases, which may have loaded further libraries. The folder gets copies.
void keep_builds(Manifest& manifest, const std::vector<RemoteBackend>& backends,
                 const std::filesystem::path& folder, double most_bytes);

}  // namespace opgauge
