#include "common/host.h"

#include <sys/mman.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <string_view>

#include "api/error.h"

namespace aclnn::host {
namespace {

// The result is what follows `key` and its separator on the first line that starts with it.
std::string read_field(const std::string& path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    return line.substr(std::min(line.find_first_not_of(" \t:", key.size()), line.size()));
  }
  return {};
}

std::optional<size_t> read_number(const std::string& path, std::string_view key = "") {
  const std::string text = read_field(path, key);
  size_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) return {};
  return number;
}

struct CgroupFiles {
  const char* mount;
  const char* limit;
  const char* usage;
  const char* active_cache;
  const char* inactive_cache;
};

constexpr CgroupFiles kVersion1 = {"/sys/fs/cgroup/memory", "/memory.limit_in_bytes",
                                   "/memory.usage_in_bytes", "total_active_file ",
                                   "total_inactive_file "};
constexpr CgroupFiles kVersion2 = {"/sys/fs/cgroup", "/memory.max", "/memory.current",
                                   "active_file ", "inactive_file "};

void cap_by_group(device::MemoryInfo& info, const CgroupFiles& files, const std::string& group) {
  const std::string folder = files.mount + group;
  const auto limit = read_number(folder + files.limit);
  if (!limit) return;
  // Usage counts the page cache, which the kernel gives back on demand.
  const std::string statistics = folder + "/memory.stat";
  const size_t cache = read_number(statistics, files.active_cache).value_or(0) +
                       read_number(statistics, files.inactive_cache).value_or(0);
  const size_t usage = read_number(folder + files.usage).value_or(0);
  const size_t held = usage - std::min(usage, cache);
  info.total = std::min(info.total, *limit);
  info.free = std::min(info.free, *limit - std::min(*limit, held));
}

void cap_by_ancestors(device::MemoryInfo& info, const CgroupFiles& files, std::string group) {
  cap_by_group(info, files, group);
  for (size_t slash = group.rfind('/'); slash != std::string::npos; slash = group.rfind('/')) {
    group.resize(slash);
    cap_by_group(info, files, group);
  }
}

}  // namespace

std::string cpu_model() {
  std::string model = read_field("/proc/cpuinfo", "model name");
  if (!model.empty()) return model;
  // Arm names its processors only by numbers.
  const std::string part = read_field("/proc/cpuinfo", "CPU part");
  if (part.empty()) return "unknown CPU";
  return "Arm part " + part + " by " + read_field("/proc/cpuinfo", "CPU implementer");
}

device::MemoryInfo memory() {
  const auto available_kib = read_number("/proc/meminfo", "MemAvailable");
  const auto total_kib = read_number("/proc/meminfo", "MemTotal");
  if (!available_kib || !total_kib) fail(ACL_ERROR_RT_INTERNAL_ERROR, "cannot read /proc/meminfo");
  device::MemoryInfo info{.free = *available_kib << 10, .total = *total_kib << 10};

  constexpr std::string_view kVersion1Mark = ":memory:";
  constexpr std::string_view kVersion2Mark = "0::";
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (line.starts_with(kVersion2Mark)) {
      cap_by_ancestors(info, kVersion2, line.substr(kVersion2Mark.size()));
    } else if (const size_t mark = line.find(kVersion1Mark); mark != std::string::npos) {
      cap_by_ancestors(info, kVersion1, line.substr(mark + kVersion1Mark.size()));
    }
  }
  return info;
}

void* allocate(size_t bytes) {
  constexpr size_t kCacheLine = 64;
  constexpr size_t kHugePage = size_t{2} << 20;
  const bool huge = bytes >= kHugePage;
  void* pointer = nullptr;
  if (posix_memalign(&pointer, huge ? kHugePage : kCacheLine, bytes) != 0) return nullptr;
  // This is only advice: where it is refused, small pages serve.
  if (huge) madvise(pointer, bytes, MADV_HUGEPAGE);
  return pointer;
}

}  // namespace aclnn::host
