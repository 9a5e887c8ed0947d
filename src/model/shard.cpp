#include "model/shard.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "base/text.h"

namespace opgauge {

Shard parse_shard(std::string_view text) {
  const std::vector<std::string> parts = split(text, "/");
  if (parts.size() != 2) throw ParseError(quote(text) + " is not a shard, such as 1/4");
  const int64_t count = parse_integer(parts[1], 1);
  const int64_t index = parse_integer(parts[0], 0);
  if (index < 1 || index > count) {
    throw ParseError(fmt::format("there is no shard {}; they run from 1/{} to {}/{}", quote(text),
                                 count, count, count));
  }
  return {static_cast<size_t>(index), static_cast<size_t>(count)};
}

// Neighbours cost about the same, so each shard gets one of every `count` cases in a row. Each deal
// starts at a random shard, or an axis with `count` values would give one shard all the large ones.
size_t shard_of(size_t place, size_t count) {
  return 1 + (place + random_word(0, place / count) % count) % count;
}

}  // namespace opgauge
