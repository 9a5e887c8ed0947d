#pragma once

#include <functional>
#include <set>
#include <vector>

#include "config/sweep.h"

namespace opgauge {

// This tells whether the backends of a run have an operator, or are held to it.
using Availability = std::function<bool(const Op&)>;

// The default backend is held to the tuned operators, and every backend to those of the user.
bool is_available_by_default(const Op& op);

// These are the operators that the key `op` of a sweep stands for.
struct OpSelection {
  std::vector<const Op*> ops;
  // The user wrote the names of these, so a backend that lacks one fails.
  std::set<const Op*> named;
  // `all`, or a shipped config, would have taken these if they were available.
  std::set<const Op*> unavailable;
};

// `is_shipped` says that the sweep is from a shipped config. This throws InputError.
OpSelection select_ops(const Sweep& sweep, const Catalogue& catalogue,
                       const Availability& is_available = is_available_by_default,
                       bool is_shipped = false);

// This parses a key that is to join the sweep. If the sweep's operator is unknown, so are its keys,
// and the error is about the operator.
const Key& parse_key(const Keys& keys, std::string_view text, const Place& place,
                     const Sweep& sweep);

}  // namespace opgauge
