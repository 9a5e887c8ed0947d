// What Linux says about this machine.
#pragma once

#include <string>

#include "api/device.h"

namespace aclnn::cpu {

std::string cpu_model();

// MemAvailable and MemTotal, capped by every memory cgroup that holds this process.
device::MemoryInfo host_memory();

}  // namespace aclnn::cpu
