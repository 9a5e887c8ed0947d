#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/names.h"
#include "config/sweep.h"
#include "model/cache_mode.h"
#include "model/floors.h"
#include "model/tolerance.h"
#include "ops/case.h"

namespace opgauge {

enum class Mode { kCheck, kTime, kBoth };
inline constexpr EnumNames<Mode, 3> kModeNames{"mode", {"check", "time", "both"}};

// How a case is run. None of this is part of its id.
struct RunSettings {
  uint64_t seed = 1;
  std::vector<Tolerance> tolerances{Tolerance{}};  // the first decides
  Mode mode = Mode::kBoth;
  CacheMode cache = CacheMode::kCold;
  int rounds = 10;
  double precision = 0.04;  // a case gets more rounds while its time is less certain than this
  int interleave = 20;      // cases that take turns at their rounds
  double budget = 0.2;      // seconds of timing, over all rounds
  std::optional<double> timeout{};  // seconds; by default it grows with the case

  Floors floors{};

  bool operator==(const RunSettings&) const = default;
};

// For a case that two sweeps yield: it runs once, as thoroughly as either asks. Throws ParseError
// where they contradict each other.
void merge_settings(RunSettings& kept, const RunSettings& other);

// Adds a case to the hash of a plan. The timeout, the precision and the interleaving do not count.
uint64_t hash_settings(uint64_t hash, const std::string& id, const RunSettings& settings);

// The methods that a sweep gives its cases.
class SettingsRules {
 public:
  static const std::vector<std::string>& keys();

  explicit SettingsRules(const Sweep& sweep);

  // `stated` is the tolerance that the case brings with it, which any that fits it here replaces.
  RunSettings for_case(const Case& test_case, const std::optional<Tolerance>& stated = {}) const;

  // Before anything that depends on the case.
  const RunSettings& general() const { return settings_; }

 private:
  // OP=, DTYPE= or OP/DTYPE= before a tolerance. The last that fits a case decides it.
  struct ScopedTolerance {
    const Op* op = nullptr;
    std::optional<DType> dtype{};
    Tolerance tolerance{};
  };
  void set(const std::string& key, std::string_view text);
  void add_tolerance(std::string_view text);

  RunSettings settings_;
  std::vector<Tolerance> unscoped_;
  std::vector<ScopedTolerance> scoped_;
};

}  // namespace opgauge
