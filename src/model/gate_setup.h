#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

namespace opgauge {

struct GateRules {
  double threshold = 0.05;        // a smaller change in time is none
  double max_inconclusive = 0.5;  // of the timed cases
  // The chance of calling any case slower that is not. It is a fifth of the usual 5%, since a run
  // of two builds looks at its figures up to four times before it stops sampling.
  double significance = 0.01;
};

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
