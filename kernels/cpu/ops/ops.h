// Each function runs phase 2 of one operator family.
#pragma once

#include "api/plan.h"
#include "cpu/kernel.h"

namespace aclnn::cpu {

void run_compare(const Plan& plan);
void run_lerp(const Plan& plan);
void run_linspace(const Plan& plan);
void run_logspace(const Plan& plan);
void run_sinc(const Plan& plan);

}  // namespace aclnn::cpu
