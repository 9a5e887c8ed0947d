// One function for each operator family. Each queues its plan on the stream.
#pragma once

#include "api/device.h"

namespace aclnn::cuda {

// The outcomes for which a comparison is true. As data, it lets all comparisons share kernels.
struct Relation {
  bool less = false;
  bool equal = false;
  bool greater = false;
  bool unordered = false;
};

void run_compare(const Plan& plan, Relation relation, device::Stream* stream);
void run_lerp(const Plan& plan, device::Stream* stream);
void run_logspace(const Plan& plan, device::Stream* stream);
void run_sinc(const Plan& plan, device::Stream* stream);

}  // namespace aclnn::cuda
