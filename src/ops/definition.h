#pragma once

#include <optional>

#include "ops/definition_file.h"
#include "ops/literal.h"
#include "ops/op.h"

// These read an entry under `operators`. They throw InputError. See docs/operators.md.
namespace opgauge {

// An entry without `args` amends the `known` operator of its name.
Op read_definition(const DefinitionFile& file, const MapEntry& definition, const Op* known);

// The in-place form writes over the first tensor.
Op in_place_form(const Op& op);

// These are the parts of read_definition().
void read_arguments(const DefinitionFile& file, const MapEntry& args, Op& op);
void read_argument_details(const DefinitionFile& file, KeyReader& keys, Op& op);
void add_list_members(Op& op);
Argument& argument_named(Op& op, const std::string& name, const Place& place);
void read_rules(const DefinitionFile& file, KeyReader& keys, Op& op);
FormulaNames names_in(const Op& op);
void read_dtypes(const DefinitionFile& file, const MapEntry& dtypes, Op& op);
void narrow_dtypes(const DefinitionFile& file, const MapEntry& dtypes, Op& op);
DTypes read_dtype_list(const DefinitionFile& file, const MapEntry& list);
void find_main_arguments(Op& op);
void read_formulas(const DefinitionFile& file, KeyReader& keys, Op& op);
bool needs_elementwise(const Op& op);
// A later formula continues the operator's first. That of a deviation concerns only its own dtypes.
Formula read_formula(const DefinitionFile& file, const MapEntry& entry, Op& op,
                     const KnownDeviation* deviation = nullptr);
void read_kernels(const DefinitionFile& file, KeyReader& keys, Op& op);
void read_contracts(const DefinitionFile& file, KeyReader& keys, Op& op);
// `lacking` is the entry `lacks`, if the definition has one.
std::vector<ProductSupport> read_support(const DefinitionFile& file, const MapEntry& list,
                                         const MapEntry* lacking);
// This throws ParseError.
bool parse_flag(const std::string& text);

}  // namespace opgauge
