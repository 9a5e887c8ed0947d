// The kernels of this library work on rows of floats. These functions move rows to and from
// tensors.
#pragma once

#include <vector>

#include "support.h"

namespace sums {

using example::View;
using Axes = std::vector<int64_t>;
using Row = std::vector<float>;
using Rows = std::vector<Row>;

// A null or empty array means every axis.
Axes axes_in(const aclIntArray* array, const View& tensor);
Axes last_axes(size_t count);

float rounded_to(aclDataType dtype, float value);

// A row runs along the axes, and there is one for each index of the other axes.
Rows read_rows(const View& tensor, const Axes& axes);
void write_rows(const View& tensor, const Axes& axes, const Rows& rows);

// These take every element, in row-major order.
Row read_all(const View& tensor);
void write_all(const View& tensor, const Row& values);

// The faults of an operator's later outputs are planted here.
void write_second_output(const View& tensor, Row values);

}  // namespace sums
