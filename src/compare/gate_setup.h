#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "compare/speed.h"

namespace opgauge {

// Which backends of a run are gated against which, and how. With no pairs, there is no gate.
struct GateSetup {
  struct Pair {  // places among the run's backends
    size_t base;
    size_t now;
  };
  std::vector<Pair> pairs;
  GateRules rules;
};

// As run.json has it under `gate`.
nlohmann::ordered_json describe_gate(const GateSetup& gate);

// From a whole run.json, which may be null or have no gate. Throws ParseError.
GateSetup read_gate(const nlohmann::ordered_json& manifest);

}  // namespace opgauge
