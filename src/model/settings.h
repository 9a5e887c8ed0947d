#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/names.h"
#include "model/floors.h"
#include "model/result.h"
#include "model/tolerance.h"
#include "ops/op.h"

namespace opgauge {

enum class Mode { kCheck, kTime, kBoth };
inline constexpr EnumNames<Mode, 3> kModeNames{"mode", {"check", "time", "both"}};

// The cache mode says where a kernel finds its tensors when the clock starts.
enum class CacheMode { kCold, kWarm };
inline constexpr EnumNames<CacheMode, 2> kCacheNames{"cache mode", {"cold", "warm"}};

// The settings say how a case is run, and are no part of its id. Each is a key of docs/configs.md.
struct RunSettings {
  uint64_t seed = 1;
  // The first tolerance decides the verdict, and the others are only reported.
  std::vector<Tolerance> tolerances{Tolerance{}};
  Mode mode = Mode::kBoth;
  CacheMode cache = CacheMode::kCold;
  int rounds = 10;
  double precision = 0.04;
  int interleave = 20;
  double budget = 0.2;              // seconds
  std::optional<double> timeout{};  // seconds
  Floors floors{};
  // This picks between two TTK plug-ins for one operator.
  PythonFunction::Style plugin_level = PythonFunction::Style::kAclnn;
  // The user asked for this operator by its name, so a backend may not lack it. This is no key.
  bool names_its_op = false;

  bool operator==(const RunSettings&) const = default;
};

struct CheckOptions {
  uint64_t seed = 1;
  std::vector<Tolerance> tolerances{Tolerance{}};
  // A case that fails is dumped here, unless the name is empty.
  std::string dump_folder{};
  bool dump_a_pass = false;
  // If this is false, the check covers only what the timing relies on.
  bool judges_values = true;
};

struct RoundOptions {
  uint64_t seed = 1;
  CacheMode cache = CacheMode::kCold;
  double seconds = 0;
  bool with_roof = false;
  std::optional<CheckedBits> bits{};
  // This judges a timed launch with other bits, if the operator is not deterministic.
  Tolerance tolerance{};
};

}  // namespace opgauge
