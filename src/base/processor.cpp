#include "base/processor.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <fstream>

#include "base/text.h"

namespace opgauge {
namespace {

template <class Value>
Value first_core_value(const std::string& name) {
  Value value{};
  std::ifstream("/sys/devices/system/cpu/cpu0/" + name) >> value;
  return value;
}

}  // namespace

std::vector<ProcessorCache> processor_caches() {
  std::vector<ProcessorCache> caches;
  for (;;) {
    const std::string folder = "cache/index" + std::to_string(caches.size()) + "/";
    const auto kib = first_core_value<int64_t>(folder + "size");
    if (kib == 0) return caches;
    int cores = 0;
    for (const auto& word : split(first_core_value<std::string>(folder + "shared_cpu_map"), ","))
      cores += std::popcount(std::strtoul(word.c_str(), nullptr, 16));
    caches.push_back({first_core_value<std::string>(folder + "type"),
                      first_core_value<int>(folder + "level"), kib * 1024, std::max(cores, 1)});
  }
}

std::string processor_field(std::string_view name) {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with(name)) return printable(trim(line.substr(line.find(':') + 1)));
  }
  return "";
}

bool scales_its_frequency() {
  const auto governor = first_core_value<std::string>("cpufreq/scaling_governor");
  return !governor.empty() && governor != "performance";
}

}  // namespace opgauge
