#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

struct ProcessorCache {
  std::string type;
  int level = 0;
  int64_t bytes = 0;
  int sharing_cores = 1;
};

// These are the caches of the first core. A virtual machine may report none.
std::vector<ProcessorCache> processor_caches();

// This is a field of /proc/cpuinfo. It is empty if the processor has no such field.
std::string processor_field(std::string_view name);

bool scales_its_frequency();

}  // namespace opgauge
