// Each function queues a plan of one operator family on the stream.
#pragma once

#include "api/device.h"

namespace aclnn::cuda {

void run_compare(const Plan& plan, device::Stream* stream);
void run_lerp(const Plan& plan, device::Stream* stream);
void run_linspace(const Plan& plan, device::Stream* stream);
void run_logspace(const Plan& plan, device::Stream* stream);
void run_sinc(const Plan& plan, device::Stream* stream);

}  // namespace aclnn::cuda
