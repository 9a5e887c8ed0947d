#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace opgauge {

// One run may expand to at most this many combinations.
inline constexpr int64_t kMaxCombinations = 10'000'000;

// A Shard is one of `count` parts of a plan. The first has index 1.
struct Shard {
  size_t index;
  size_t count;
};

// The text reads "3/8".
Shard parse_shard(std::string_view text);

// This gives the shard of the case at this place of the whole plan. It must never change, since
// merging uses it to put the rows of stored shards back in order.
size_t shard_of(size_t place, size_t count);

}  // namespace opgauge
