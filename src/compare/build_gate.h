#pragma once

#include <span>
#include <vector>

#include "compare/comparison.h"
#include "report/manifest.h"
#include "report/summary.h"

namespace opgauge {

// kAuto gates backends that report the same SoC, as two builds of one library do, and leaves a
// peer such as PyTorch to stand beside them.
enum class Gating { kAuto, kOn, kOff };
inline constexpr EnumNames<Gating, 3> kGatingNames{"gate", {"auto", "on", "off"}};

// The gate within a run: each backend against the first on its card.
class BuildGate {
 public:
  struct Pair {
    size_t base;
    size_t now;
  };

  BuildGate(const std::vector<BackendRecord>& backends, Gating gating, const GateRules& rules);

  // By their places among the backends. With none, there is no gate.
  const std::vector<Pair>& pairs() const { return pairs_; }
  const GateRules& rules() const { return rules_; }

  // One record for each backend.
  void add_case(std::span<const Record> records);

  // Adds the regressions to `summary`, and gives the lines that explain them.
  std::string conclude(Summary& summary) const;

 private:
  GateRules rules_;
  std::vector<Pair> pairs_;
  std::string title_;
  Comparer comparer_;
};

}  // namespace opgauge
