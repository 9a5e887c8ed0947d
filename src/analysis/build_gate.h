#pragma once

#include <span>
#include <string>

#include "analysis/comparison.h"
#include "model/gate_setup.h"
#include "store/summary.h"

namespace opgauge {

// The gate within a run of several builds.
class BuildGate {
 public:
  explicit BuildGate(const GateSetup& setup)
      : pairs_(setup.pairs), comparer_(setup.rules, Comparer::Rounds::kPaired) {}

  // One record for each backend.
  void add_case(std::span<const Record> records);

  // Adds the regressions to `summary`, and gives the lines that explain them.
  std::string conclude(Summary& summary) const;

 private:
  std::vector<GateSetup::Pair> pairs_;
  Comparer comparer_;
};

}  // namespace opgauge
