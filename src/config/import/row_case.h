#pragma once

#include <string>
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
void require_list_length(size_t length);

// ACL_DT_UNDEFINED, its code and None all ask for no particular dtype.
bool is_undefined_dtype(const Node& node);

// A row need not describe an output that is written only on a condition.
bool may_be_unwritten(const Op& op, const Argument& argument);

// This choice passes a null pointer for an optional argument.
Choice left_out();

// No tolerance applies to an exact result.
bool is_always_exact(const Case& test_case);

// This gives the indexes of the arguments of the C signature that match. A list has only one.
std::vector<size_t> parameters_where(const Op& op, bool (*matches)(const Argument&));
std::vector<std::string> argument_names(const Op& op, const std::vector<size_t>& indexes);

}  // namespace opgauge
