#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/names.h"

namespace opgauge {

// clang-format off
enum class Limit {
  kHosts, kDevices, kCores, kMaxSkips, kMemory,
  kMinH2dGbps, kMinD2hGbps, kMinRoofGbps, kMinGbps, kMinTflops, kMaxMedianUs,
};
inline constexpr EnumNames<Limit, 11> kLimitNames{"key", {
    "hosts", "devices", "cores", "max_skips", "memory",
    "min_h2d_gbps", "min_d2h_gbps", "min_roof_gbps", "min_gbps", "min_tflops", "max_median_us"}};
// clang-format on

// An Order says what was bought. docs/acceptance.md explains each key.
struct Order {
  std::string name{};
  // Without a file, the path is empty.
  std::string path{};
  std::string sha256{};
  // These are globs, of which a card must match one.
  std::vector<std::string> socs{};
  std::map<std::string, double> limits{};
  std::string command{};

  std::optional<double> operator[](Limit limit) const {
    const auto found = limits.find(kLimitNames[limit]);
    return found == limits.end() ? std::nullopt : std::optional(found->second);
  }
};

}  // namespace opgauge
