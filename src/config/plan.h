#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "config/requirements.h"
#include "config/settings_rules.h"
#include "config/sweep.h"
#include "formats/encoding.h"
#include "model/import_source.h"

namespace opgauge {

// What the command line says to run.
struct Selection {
  std::vector<std::string> files;
  std::vector<std::string> case_ids;
  // With files or ids, these replace the same keys in each sweep. Alone, they are the sweep.
  Sweep flags{Place{"command line"}};
  std::vector<std::string> filters;  // globs over case ids and rows' own names; any may match
  Encoding encoding{};               // of the files
};

// Just the id, from which case_from_id() makes the rest: a plan may hold millions of these.
struct PlannedCase {
  std::string id;
  RunSettings settings;
  double bytes;                                  // of its tensors
  std::shared_ptr<const ImportSource> origin{};  // null unless it is a row of a TTK or ATK file

  // If not, the id only names the row, and describes no case.
  bool is_runnable() const { return !origin || !origin->obstacle; }

  std::string_view op_name() const { return std::string_view(id).substr(0, id.find('/')); }

  // For a row that cannot be run, one with the id and no operator.
  Case to_case() const;
};

struct Plan {
  std::vector<PlannedCase> cases;           // each id once
  int64_t left_out = 0;                     // combinations that the operator does not support
  std::vector<std::string> left_out_notes;  // where and why
  int64_t filtered = 0;
  Requirements requirements;
  std::set<std::string> entry_points_elsewhere;  // those that other shards run
};

Plan make_plan(const Selection& selection);

// Changes with the cases, their order, or anything in their methods that hash_settings() counts.
uint64_t fingerprint(const Plan& plan);

}  // namespace opgauge
