#pragma once

#include <optional>
#include <vector>

#include "config/case_builder.h"
#include "config/import/importer.h"

// A file may write a shape in another way than the entry point does, for the same data.
namespace opgauge {

// An input whose shape differs from its rule only by sizes of 1, or by being flat, takes the shape
// that the rule gives. This says whether any input changed.
bool fit_input_shapes(const Op& op, std::vector<Choice>& choices, Importer& importer);

// This throws ParseError if the output is a result, and the stated shape holds other data.
void require_output_shape(const Op& op, const Operand& output, const std::optional<Shape>& stated);

}  // namespace opgauge
