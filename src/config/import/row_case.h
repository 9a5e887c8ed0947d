#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "config/case_builder.h"
#include "config/import/importer.h"
#include "formats/node.h"
#include "ops/catalogue.h"

// These are the steps from a row of a TTK or ATK file to a case.
namespace opgauge {

// These throw ParseError, with what is wrong with the row.
const Op& require_op(std::string_view name, const Catalogue& catalogue);
DType read_dtype(const Node& node);
Shape read_shape(const Node& node);
Literal read_literal(const Argument& argument, const Node& node);
Case require_case(const Op& op, std::vector<Choice> choices, Importer& importer);
void require_output_shape(const Operand& output, const std::optional<Shape>& stated);

// This choice passes a null pointer for an optional argument.
Choice left_out();

// No tolerance applies to an exact result.
bool is_always_exact(const Case& test_case);

// This gives the indexes of the arguments that match.
std::vector<size_t> arguments_where(const Op& op, bool (*matches)(const Argument&));

}  // namespace opgauge
