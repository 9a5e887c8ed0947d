#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace opgauge {

// A LevelChange is a lasting change in a series of log times. Both places are indexes.
struct LevelChange {
  // A step has reached its new level at `first`. A creep begins there, and goes on to `last`.
  size_t first;
  size_t last;
  double before;
  double after;

  bool is_creep() const { return last > first; }
};

struct LevelChanges {
  std::vector<LevelChange> lasting{};
  // The last one or two values are far above their level, but have not lasted yet.
  std::optional<LevelChange> recent_rise{};
};

// A new level must last for this many values.
inline constexpr size_t kShortestLevel = 3;

// Only changes of more than `least_change` are given. `least_noise` is a standard deviation that
// the values are known to have, which helps where they are too few to show their own.
LevelChanges find_level_changes(std::span<const double> raw, double least_change,
                                double least_noise);

}  // namespace opgauge
