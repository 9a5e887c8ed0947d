// A streaming store writes a cache line to memory without first reading it, and leaves it in no
// cache.
#pragma once

#include "cpu/kernel.h"

namespace aclnn::cpu {

bool streaming_pays(const Plan& plan, const Kernel& kernel);

}  // namespace aclnn::cpu
