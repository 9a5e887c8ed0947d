#pragma once

#include <map>
#include <optional>
#include <string>

#include "config/import/row_case.h"
#include "config/import/ttk_row.h"

namespace opgauge {

// The values that a row's `attributes` columns give to arguments.
class TtkAttributes {
 public:
  explicit TtkAttributes(const TtkRow& row);

  // Under any name that the vendor has for the argument.
  std::optional<Number> take(const Argument& argument);

  // Of the keys that were never taken: one may be a misspelt argument.
  void warn_of_the_rest(Importer& importer) const;

 private:
  std::map<std::string, Node> values_;
};

}  // namespace opgauge
