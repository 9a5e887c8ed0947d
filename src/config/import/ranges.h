#pragma once

#include "config/import/importer.h"
#include "formats/node.h"

// These turn the ranges of TTK and ATK files into data that a type can hold. Any other value
// saturates, NaN becomes 0 in an integer, and the importer is warned.
namespace opgauge {

// The value is stored as by a cast, so an integer is cut towards zero.
Number cast_to(DType dtype, Number value, Importer& importer);

// The range reads (low, high, extra...), and any part may be missing. Above ten million `elements`,
// nothing is planted.
DataSpec ttk_data(const Node& range, DType dtype, int64_t elements, Importer& importer);

// This draws one value for a scalar from such a range.
Number ttk_value(const Node& range, DType dtype, Importer& importer);

// The range is ATK's `range_values`.
std::vector<Node> atk_items(const Node& range);
DataSpec atk_data(const Node& range, DType dtype, Importer& importer);

// This draws one number from such a range.
Number atk_value(const Node& range, DType dtype, Importer& importer);

// Strings and dtypes have no order, so this draws one of the values that the range lists.
Node atk_word(const Node& range, Importer& importer);

}  // namespace opgauge
