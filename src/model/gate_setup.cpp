#include "model/gate_setup.h"

#include <cmath>

#include "base/errors.h"
#include "formats/json.h"

namespace opgauge {

Json describe_gate(const GateSetup& gate) {
  Json pairs = Json::array();
  for (const auto [base, now] : gate.pairs) pairs.push_back({{"base", base}, {"new", now}});
  return {{"pairs", pairs},
          {"threshold", gate.rules.threshold},
          {"max_inconclusive", gate.rules.max_inconclusive}};
}

GateSetup read_gate(const Json& manifest) {
  GateSetup gate;
  if (!manifest.contains("gate")) return gate;
  const auto number = [](const Json& object, const char* key, double end) {
    if (object.contains(key) && object[key].is_number() && object[key] >= 0 && object[key] < end) {
      return object[key].get<double>();
    }
    throw ParseError(std::string("the gate in run.json has no valid ") + key);
  };
  const Json& stored = manifest["gate"];
  gate.rules.threshold = number(stored, "threshold", HUGE_VAL);
  gate.rules.max_inconclusive = number(stored, "max_inconclusive", HUGE_VAL);
  const auto backends = static_cast<double>(manifest["backends"].size());
  for (const Json& pair : stored.value("pairs", Json())) {
    gate.pairs.push_back({static_cast<size_t>(number(pair, "base", backends)),
                          static_cast<size_t>(number(pair, "new", backends))});
  }
  return gate;
}

}  // namespace opgauge
