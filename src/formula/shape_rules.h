#pragma once

#include <span>

#include "formula/fixed.h"
#include "formula/formula.h"

namespace opgauge {

// This fills in the view and the axes of a step, from the shapes of its operands and the values of
// its parameters. It throws ParseError if they do not fit.
void apply_shape_rule(Step& step, std::span<const Shape> operands,
                      std::span<const Fixed> parameters);

// A product is a batch of M x K by K x N. A vector counts as one row, or as one column.
struct ProductShape {
  ProductShape(const Shape& left, const Shape& right);

  Shape left_batch;
  Shape right_batch;
  Shape batch;
  int64_t m;
  int64_t k;
  int64_t n;
};

// This throws ParseError.
Shape broadcast_all(std::span<const Shape> shapes);

}  // namespace opgauge
