#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/text.h"

namespace opgauge {

// A KnownFailure is one entry under `known_failures`, with what a run has found out about it.
struct KnownFailure {
  std::string case_glob{};
  std::string reason{};
  // The entry holds to the end of this day, in UTC. The date reads 2027-03-31, or is empty.
  std::string until{};
  // These two globs limit the entry to some backends, unless they are empty.
  std::string backend{};
  std::string soc{};
  std::string source{};  // nightly.yaml:12

  bool has_expired = false;
  // The entry concerns the backends that have these labels.
  std::vector<std::string> labels{};
  // A case that a filter or a shard leaves out is a match too.
  bool has_a_match = false;
  int64_t failed = 0;
  int64_t passed = 0;
  std::string first_pass{};

  // Only the row of a TTK or ATK file has a name.
  bool matches(const std::string& id, const std::string& name) const {
    return matches_glob(case_glob, id) || (!name.empty() && matches_glob(case_glob, name));
  }
};

}  // namespace opgauge
