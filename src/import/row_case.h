#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/node.h"
#include "sweep/case_builder.h"

// The steps from a row of a TTK or ATK file to a case.
namespace opgauge {

// These throw ParseError, with what is wrong with the row.
const Op& require_op(std::string_view name);
DType read_dtype(const Node& node);
Shape read_shape(const Node& node);
Case require_case(const Op& op, const std::vector<Choice>& choices);
void require_output_shape(const Case& test, const std::optional<Shape>& stated);

// Whether no tolerance applies to its result.
bool is_always_exact(const Case& test);

// The places of the arguments for which `test` holds.
std::vector<size_t> arguments_where(const Op& op, bool (*test)(const Argument&));

}  // namespace opgauge
