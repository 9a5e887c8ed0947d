#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/comparer.h"
#include "store/manifest.h"

namespace opgauge {

// A BuildGate compares the builds within one run, as their rows arrive.
class BuildGate {
 public:
  explicit BuildGate(const GateSetup& setup) : pairs_(setup.pairs), comparer_(setup.rules) {}

  // A case has one record for each backend.
  void add_case(std::span<const Record> records);

  // The regressions go into `manifest`, and the result explains them.
  std::string conclude(Manifest& manifest) const;

 private:
  std::vector<GateSetup::Pair> pairs_;
  Comparer comparer_;
};

}  // namespace opgauge
