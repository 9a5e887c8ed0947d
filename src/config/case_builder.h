#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ops/case.h"

namespace opgauge {

// What a sweep says about one argument. The rest takes its default.
struct Choice {
  std::optional<Number> value;
  std::optional<DType> dtype;
  std::optional<Shape> shape;
  std::optional<Layout> layout;
  std::optional<DataSpec> data;
  std::optional<std::string> alias{};  // the name of an input, or "none"
  bool dtype_is_named = true;          // and not just one of `all`
};

// The case, with its id; or why the operator does not support the combination.
// There is one choice for each argument. The first tensor needs a shape, or its count a value.
std::variant<Case, std::string> build_case(const Op& op, const std::vector<Choice>& choices);

}  // namespace opgauge
