#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/names.h"
#include "check/tolerance.h"
#include "ops/case.h"
#include "sweep/floors.h"
#include "sweep/sweep.h"
#include "timing/cache_mode.h"

namespace opgauge {

enum class Mode { kCheck, kTime, kBoth };
inline constexpr EnumNames<Mode, 3> kModeNames{"mode", {"check", "time", "both"}};

// How a case is run. None of this is part of its id.
struct Method {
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

  bool operator==(const Method&) const = default;
};

// For a case that two sweeps yield: it runs once, as thoroughly as either asks. Throws ParseError
// where they contradict each other.
void merge_method(Method& kept, const Method& other);

// Adds a case to the hash of a plan. The timeout, the precision and the interleaving do not count.
uint64_t hash_method(uint64_t hash, const std::string& id, const Method& method);

// The methods that a sweep gives its cases.
class MethodRules {
 public:
  static const std::vector<std::string>& keys();

  explicit MethodRules(const Sweep& sweep);

  // `stated` is the tolerance that the case brings with it, which any that fits it here replaces.
  Method for_case(const Case& test, const std::optional<Tolerance>& stated = {}) const;

  // Before anything that depends on the case.
  const Method& general() const { return method_; }

 private:
  // OP=, DTYPE= or OP/DTYPE= before a tolerance. The last that fits a case decides it.
  struct ScopedTolerance {
    const Op* op = nullptr;
    std::optional<DType> dtype{};
    Tolerance tolerance{};
  };
  void set(const std::string& key, std::string_view text);
  void add_tolerance(std::string_view text);

  Method method_;
  std::vector<Tolerance> unscoped_;
  std::vector<ScopedTolerance> scoped_;
};

}  // namespace opgauge
