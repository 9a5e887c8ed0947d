#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ops/contract.h"

namespace opgauge {

// What a backend turned out to be, once loaded.
struct BackendInfo {
  std::string soc;
  Product contract = Product::kUnknown;
  bool saturates = false;
  std::optional<uint32_t> device_count;
  std::optional<uint64_t> memory_bytes;
  std::map<std::string, std::string> versions;
  std::map<std::string, std::string> entry_points;  // the file that supplies each
  std::vector<std::string> libraries;
  std::vector<std::string> warnings;  // for the user to see once, whatever the number of workers
};

}  // namespace opgauge
