// Phase 2 of each operator family.
#pragma once

#include <cstdint>

#include "api/plan.h"
#include "cpu/kernel.h"

namespace aclnn::cpu {

void run_compare(const Plan& plan);
void run_lerp(const Plan& plan);
void run_logspace(const Plan& plan);
void run_sinc(const Plan& plan);

// On complex128.
void complex_sinc(const Span& span);

// Up to here, an fp32 end point times an index is exact in long double.
constexpr int64_t kMaxLogSpaceSteps = int64_t{1} << 40;

}  // namespace aclnn::cpu
