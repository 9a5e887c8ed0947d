#pragma once

#include <cstddef>
#include <string_view>

#include "config/plan.h"

namespace opgauge {

// One of `count` parts of a plan. The first has index 1.
struct Shard {
  size_t index;
  size_t count;
};

// "3/8"
Shard parse_shard(std::string_view text);

// The index of the shard that gets the case at this place of the whole plan. It must never change:
// merging puts the rows of stored shards back in order by it.
size_t shard_of(size_t place, size_t count);

// Throws InputError if some shard would be empty.
void keep_shard(Plan& plan, const Shard& shard);

}  // namespace opgauge
