#include "check/golden_limits.h"

#include <fmt/format.h>

#include <sys/resource.h>
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "backend/device.h"
#include "golden/formula/formula_model.h"

namespace opgauge {
namespace {

namespace fs = std::filesystem;

// This reads the number after a word, or the first number if the word is empty.
std::optional<double> number_in(const fs::path& path, const std::string& word = "") {
  std::ifstream file(path);
  std::string token;
  while (token != word && file >> token) {
  }
  double number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

// A container or a Slurm job is killed at the limit of its control group, or of any group above it.
double room_in_control_groups() {
  struct Version {
    std::string line;
    const char* root;
    const char* limit;
    const char* usage;
    const char* cache;
  };
  const std::array<Version, 2> versions = {
      {{"0::", "/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"},
       {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
        "total_inactive_file"}}};
  double room = HUGE_VAL;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    for (const Version& version : versions) {
      const size_t at = line.find(version.line);
      if (at == std::string::npos) continue;
      fs::path folder = version.root;
      for (const fs::path& part : fs::path(line.substr(at + version.line.size()))) {
        folder /= part.relative_path();
        room = std::min(room, number_in(folder / version.limit).value_or(HUGE_VAL) -
                                  number_in(folder / version.usage).value_or(0) +
                                  number_in(folder / "memory.stat", version.cache).value_or(0));
      }
    }
  }
  return room;
}

double room_in_address_space() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return HUGE_VAL;
  return double(limit.rlim_cur) - 1024 * number_in("/proc/self/status", "VmSize:").value_or(0);
}

double free_host_bytes() {
  return std::min({1024 * number_in("/proc/meminfo", "MemAvailable:").value_or(HUGE_VAL),
                   room_in_control_groups(), room_in_address_space()});
}

}  // namespace

OptionalError excess_of_work(const Case& test_case) {
  constexpr double kTermsForAByte = 64;
  constexpr double kAllowance = 1 << 28;
  const double terms = golden_terms(test_case);
  const double limit = kAllowance + kTermsForAByte * test_case.storage_bytes();
  if (terms <= limit) return std::nullopt;
  return fmt::format("judging {} of tensors takes {:.3g} terms; the limit is {:.3g}",
                     format_bytes(test_case.storage_bytes()), terms, limit);
}

void require_golden_memory(const Case& test_case) {
  constexpr double kMultiple = 64;
  constexpr double kAllowance = 2.0 * (1 << 30);
  constexpr double kWorthAsking = 16 << 20;
  const double need = golden_bytes(test_case);
  if (need < kWorthAsking) return;
  const double tensors = test_case.storage_bytes();
  const auto refuse = [&](const std::string& limit) {
    throw OutOfMemory(fmt::format("judging {} of tensors needs {} of host memory; {}",
                                  format_bytes(tensors), format_bytes(need), limit));
  };
  if (const double limit = kAllowance + kMultiple * tensors; need > limit)
    refuse("the limit is " + format_bytes(limit));
  // The device's memory may be the host's.
  if (const double free = free_host_bytes() - tensors; need > free)
    refuse(format_bytes(std::max(free, 0.0)) + " is free");
}

}  // namespace opgauge
