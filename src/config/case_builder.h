#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/errors.h"
#include "ops/case.h"

namespace opgauge {

// A Choice is what a sweep says about one argument. A field that is empty takes its default.
struct Choice {
  std::optional<Literal> value;
  std::optional<DType> dtype;
  std::optional<Shape> shape;
  std::optional<Layout> layout;
  std::optional<DataSpec> data;
  std::optional<std::string> alias{};  // The alias is the name of an input, or "none".
  bool dtype_is_named = true;          // A dtype that comes from `all` is not named.
  std::optional<DataFile> expected{};
};

// The first tensor is fp32 by default, if the operator takes that.
DType default_dtype(const Op& op);

// This gives the case with its id, or says why the operator does not support the combination. Each
// argument has one choice. The first tensor needs a shape, unless a count gives its length.
std::variant<Case, std::string> build_case(const Op& op, const std::vector<Choice>& choices);

// This gives the case in which all else takes its default, if the operator supports that case.
std::optional<Case> plain_case(const Op& op, DType dtype, const Shape& shape);

}  // namespace opgauge
