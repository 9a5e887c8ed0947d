// These functions find operands that share memory. The plan must not be empty.
#pragma once

#include <cstdint>

#include "api/plan.h"

namespace aclnn {

// The answer is exact: strides may interleave as long as no two indexes meet.
bool output_overlaps_itself(const Plan& plan);

// The count runs from the operand's first byte to its last, gaps included.
int64_t span_bytes(const Plan& plan, const Operand& operand);

// This is true if writing the output could change elements of `input` before they are read. It errs
// on the side of yes for views that interleave.
bool output_clobbers(const Plan& plan, const Operand& input);

}  // namespace aclnn
