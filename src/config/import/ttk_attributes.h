#pragma once

#include <map>
#include <optional>
#include <string>

#include "config/import/importer.h"
#include "config/import/ttk_row.h"

namespace opgauge {

inline constexpr const char* kDataFormat = "data_format";

// A list of one value stands for that value.
Node only_value(const Node& node);

// A row's `attributes` columns give values to arguments.
class TtkAttributes {
 public:
  explicit TtkAttributes(const TtkRow& row);

  // This describes the first attribute that breaks a condition of the alias.
  OptionalError disagreement(const KernelAlias& alias) const;

  // This gives null if no attribute has the name.
  Node peek(std::string_view name) const;

  // This drops the attributes that the alias has used, and applies the alias's renames.
  void adopt(const KernelAlias& alias);

  // This accepts any name that the vendor has for the argument.
  std::optional<Node> take(const Op& op, const Argument& argument);

  // A key that was never taken may be a misspelt argument.
  void warn_of_the_rest(Importer& importer) const;

 private:
  bool names(const std::string& key, const Op& op, const Argument& argument) const;

  std::map<std::string, Node> values_;
  std::map<std::string, std::string> renames_;
};

}  // namespace opgauge
