// Whether the operands of a plan that is not empty share memory.
#pragma once

#include <cstdint>

#include "api/plan.h"

namespace aclnn {

// Exact: strides may interleave as long as no two indexes meet.
bool output_overlaps_itself(const Plan& plan);

// From the operand's first byte to its last, gaps included.
int64_t span_bytes(const Plan& plan, const Operand& operand);

// Whether writing the output could change elements of `input` before they are read. Errs on the
// side of yes for views that interleave.
bool output_clobbers(const Plan& plan, const Operand& input);

}  // namespace aclnn
