#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ops/contract.h"

namespace opgauge {

// These files make up a backend. The supervisor finds them, and a worker loads them.
struct BackendFiles {
  // The runtime is loaded first, and is visible to the operators' libraries.
  std::vector<std::string> runtime{};
  // The first of these libraries that has an entry point supplies it.
  std::vector<std::string> operators{};
  // The user asked to test the libraries at these real paths.
  std::vector<std::string> named{};
  std::map<std::string, std::string> environment{};
  std::map<std::string, std::string> versions{};
  // The user is told this if the files do not load, or show no device.
  std::string advice{};
};

inline constexpr std::string_view kPackageLibrary = "libcust_opapi.so";

inline bool is_custom_package(const std::string& library) {
  return std::filesystem::path(library).filename() == kPackageLibrary;
}

inline std::string lack_of(const std::string& symbol) {
  return "the library lacks " + symbol + " or " + symbol + "GetWorkspaceSize";
}

// A worker learns these facts when it has loaded a backend.
struct BackendInfo {
  std::string soc;
  Product contract = Product::kUnknown;
  bool saturates = false;
  std::optional<uint32_t> device_count;
  std::optional<uint64_t> memory_bytes;
  std::map<std::string, std::string> versions;
  // This maps each symbol to the file that supplies it.
  std::map<std::string, std::string> entry_points;
  // Each path ends in the name that the library was asked for by, which may be a link.
  std::vector<std::string> libraries;
  // The user sees these once, however many workers start.
  std::vector<std::string> warnings;

  // The vendor's own library exports an operator for all products, even those that lack it.
  bool may_lack(const Op& op) const {
    const auto file = entry_points.find(op.symbol);
    return file == entry_points.end() ||
           (is_documented_to_lack(op, contract) &&
            std::filesystem::path(file->second).filename().string().starts_with("libopapi"));
  }
};

}  // namespace opgauge
