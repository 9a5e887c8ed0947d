// The libraries that run on the CPU share these facts about the host.
#pragma once

#include <string>

#include "api/device.h"

namespace aclnn::host {

std::string cpu_model();

// The figures are MemAvailable and MemTotal, capped by every memory cgroup that holds this process.
device::MemoryInfo memory();

// A large block is on huge pages in every library, so that none gains from its memory. The result
// is null if there is no room; std::free() releases it.
void* allocate(size_t bytes);

}  // namespace aclnn::host
