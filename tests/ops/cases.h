// Tests name their cases by id.
#pragma once

#include <optional>
#include <string>

#include "config/expand.h"
#include "config/op_selection.h"

namespace opgauge {

inline const Catalogue& shipped_ops() {
  static const Catalogue catalogue = Catalogue::shipped();
  return catalogue;
}

inline Catalogue catalogue_of(const std::string& definitions) {
  Catalogue catalogue;
  catalogue.load("operators:\n" + definitions, "ops.yaml");
  return catalogue;
}

inline const Keys& shipped_keys() {
  static const Keys keys(shipped_ops());
  return keys;
}

inline Case case_from_id(const std::string& id, const Keys& keys = shipped_keys()) {
  std::optional<Case> found;
  const Sweep sweep = sweep_from_id(id, keys, {"a test"});
  expand(sweep, select_ops(sweep, keys.catalogue()).ops,
         [&](Case test_case) { found = std::move(test_case); });
  return found.value();
}

}  // namespace opgauge
