#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.h"
#include "check/tolerance.h"
#include "timing/cache_mode.h"

namespace opgauge {

enum class Mode { kCheck, kTime, kBoth };
inline constexpr EnumNames<Mode, 3> kModeNames{"mode", {"check", "time", "both"}};

// How a case is run. None of this is part of its id.
struct Method {
  uint64_t seed = 1;
  Tolerance tolerance = Tolerance::kFormula;
  Mode mode = Mode::kBoth;
  CacheMode cache = CacheMode::kCold;
  int rounds = 7;
  double budget = 0.2;              // seconds of timing, over all rounds
  std::optional<double> timeout{};  // seconds; by default it grows with the case

  bool operator==(const Method&) const = default;
};

const std::vector<std::string>& method_keys();

// `key` is one of method_keys().
void set_method_key(Method& method, std::string_view key, std::string_view text);

}  // namespace opgauge
