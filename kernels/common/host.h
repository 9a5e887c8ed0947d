// This machine, as the libraries that run on its CPU see it.
#pragma once

#include <string>

#include "api/device.h"

namespace aclnn::host {

std::string cpu_model();

// MemAvailable and MemTotal, capped by every memory cgroup that holds this process.
device::MemoryInfo memory();

// On huge pages if it is large, in every library, so that none gains from its memory. Null if there
// is no room; std::free() releases it.
void* allocate(size_t bytes);

}  // namespace aclnn::host
