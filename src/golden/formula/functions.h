#pragma once

#include <span>

#include "formula/primitive.h"

namespace opgauge {

// This applies a function of one operand to each value. In double, the relative error is under
// 2^-40. In long double it is a few ULPs. Near the zeros of lgamma and digamma, these errors are
// absolute.
template <class Real>
void apply_function(Primitive primitive, std::span<const Real> values, Real* results);

}  // namespace opgauge
