#pragma once

#include <vector>

#include "ops/op.h"

// These read from a definition which values are worth trying.
namespace opgauge {

// This gives the values of an argument beside its default: those under `values`, or else some that
// take each branch of the formula, and that show whether a library uses the argument at all.
std::vector<Literal> other_values(const Op& op, const Argument& argument);

// This gives the constants and the default scalars that the formula compares something with.
std::vector<Number> thresholds_of(const Op& op);

}  // namespace opgauge
