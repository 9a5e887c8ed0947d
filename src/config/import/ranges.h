#pragma once

#include "config/import/importer.h"
#include "formats/node.h"

// The ranges of TTK and ATK files as data that a type can hold. What it cannot hold saturates, NaN
// becomes 0 in an integer, and the importer is warned.
namespace opgauge {

// The value as a cast would store it, so an integer is cut towards zero.
Number cast_to(DType dtype, Number value, Importer& importer);

// (low, high, extra...), where any of these may be missing. Above ten million `elements`, nothing
// is planted.
DataSpec ttk_data(const Node& range, DType dtype, int64_t elements, Importer& importer);

// One value for a scalar, from such a range.
Number ttk_value(const Node& range, DType dtype, Importer& importer);

// `range_values`.
DataSpec atk_data(const Node& range, DType dtype, Importer& importer);

}  // namespace opgauge
