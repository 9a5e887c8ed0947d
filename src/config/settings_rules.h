#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "config/sweep.h"
#include "model/settings.h"
#include "ops/case.h"

namespace opgauge {

// A case that two sweeps yield runs once, as thoroughly as either sweep asks. This throws
// ParseError where the two contradict each other.
RunSettings merge_settings(RunSettings kept, const RunSettings& other);

// This adds a case to the hash of a plan. The timeout, the precision and the interleaving do not
// count.
uint64_t hash_settings(uint64_t hash, const std::string& id, const RunSettings& settings);

// These rules give the cases of one sweep their settings.
class SettingsRules {
 public:
  static const std::vector<std::string>& keys();

  SettingsRules(const Sweep& sweep, const Catalogue& catalogue);

  // A case may bring a `stated` tolerance with it. Any tolerance here that fits replaces that one.
  RunSettings for_case(const Case& test_case, const std::optional<Tolerance>& stated = {}) const;

  // These settings do not depend on the case.
  const RunSettings& general() const { return settings_; }

 private:
  // OP=, DTYPE= or OP/DTYPE= gives a tolerance its scope. The last one that fits a case decides.
  struct ScopedTolerance {
    const Op* op = nullptr;
    std::optional<DType> dtype{};
    Tolerance tolerance{};
  };
  void set(const std::string& key, std::string_view text);
  void add_tolerance(std::string_view text);

  const Catalogue& catalogue_;
  RunSettings settings_;
  std::vector<Tolerance> unscoped_;
  std::vector<ScopedTolerance> scoped_;
};

}  // namespace opgauge
