#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "config/config.h"
#include "config/op_selection.h"
#include "config/requirements.h"
#include "model/import_source.h"
#include "model/messages.h"
#include "model/shard.h"

namespace opgauge {

// The selection is what the command line says to run.
struct Selection {
  struct Flag {
    std::string key;
    std::string value;
    Place place;
  };
  struct Rerun {
    std::string case_id;
    std::vector<Flag> settings;
    Place place;
  };

  std::vector<ConfigFile> files{};
  // The files of --operators declare these.
  std::vector<const Op*> declared{};
  std::vector<std::string> case_ids{};
  // The paths in ids and flags are looked for here first.
  std::vector<std::string> data_folders{};
  // A flag overrides the same key in each sweep. With no files and no ids, the flags are the sweep.
  std::vector<Flag> flags{};
  // A case is kept if any filter, and no exclusion, matches its id or the name of its imported row.
  std::vector<std::string> filters{};
  std::vector<std::string> exclusions{};
  // With these, no other case runs, and only the flags that are settings apply.
  std::vector<Rerun> reruns{};
  // This sees each case that the sweeps yield, before any is filtered out.
  std::function<void(const std::string& id, const std::string& name)> on_case{};
};

struct PlannedCase : PackedCase {
  // Neighbours in a plan mostly share their settings.
  std::shared_ptr<const RunSettings> settings;
  double storage_bytes = 0;
  // Only a row of a TTK or ATK file has an origin.
  std::shared_ptr<const ImportSource> origin{};

  bool is_runnable() const { return op != nullptr; }
};

// An id names each file but those that a definition gives, so most cases need not be unpacked.
inline bool id_names_a_file(const PackedCase& packed) {
  return packed.id.find("file(") != std::string::npos;
}

// A Plan lists the cases of a run in their order, with each id once.
struct Plan {
  std::vector<PlannedCase> cases;
  // The operators do not support this many combinations. The notes say where and why.
  int64_t left_out = 0;
  std::vector<std::string> left_out_notes;
  std::vector<std::string> warnings;
  std::set<const Op*> unavailable;
  int64_t filtered = 0;
  Requirements requirements;
  // Other shards run these entry points.
  std::set<std::string> entry_points_elsewhere;
};

// The catalogue must outlive the plan. This throws InputError.
Plan make_plan(const Selection& selection, const Catalogue& catalogue,
               const Availability& is_available = is_available_by_default);

// The fingerprint changes with the cases, their order, and what hash_settings() counts.
uint64_t fingerprint(const Plan& plan);

// This throws InputError if some shard would be empty.
void keep_shard(Plan& plan, const Shard& shard);

}  // namespace opgauge
