#pragma once

#include <map>
#include <string>

#include "config/keys.h"
#include "config/sweep.h"

namespace opgauge {

// A draft is a sweep as text. A later setting of a key replaces an earlier one.
using Draft = std::map<std::string, std::string>;
Draft operator+(Draft draft, const Draft& more);

// Any other setting of a key overrides that of a draft.
Sweep sweep_of_draft(const Draft& draft, const Keys& keys, const Place& place);

// This says why the draft gives the operator no case.
OptionalError misfit(const Draft& draft, const Op& op, const Keys& keys);

}  // namespace opgauge
