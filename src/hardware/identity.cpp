#include "hardware/identity.h"

#include <fmt/ranges.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace opgauge {
namespace {

// CANN asks for 128 bytes. The last one here stays 0, whatever a library writes.
using TextBuffer = std::array<char, 129>;

std::string uuid_of(const Device& device) {
  const auto call = device.api().aclrtDeviceGetUuid;
  std::array<uint8_t, 16> bytes{};
  if (call == nullptr || call(device.index(), bytes.data()) != ACL_SUCCESS ||
      bytes == decltype(bytes){}) {
    return "";
  }
  std::string text = fmt::format("{:02x}", fmt::join(bytes, ""));
  for (const size_t place : {20, 16, 12, 8}) text.insert(place, "-");
  return text;
}

std::string pci_address_of(const Device& device) {
  const auto call = device.api().aclrtDeviceGetPCIBusId;
  TextBuffer text{};
  if (call == nullptr || call(device.index(), text.data(), text.size() - 1) != ACL_SUCCESS)
    return "";
  return printable(text.data());
}

std::map<std::string, std::string> versions_of(const Device& device) {
  const auto call = device.api().aclsysGetVersionStr;
  std::map<std::string, std::string> versions;
  for (std::string part : {"driver", "firmware"}) {
    TextBuffer text{};
    if (call != nullptr && call(part.data(), text.data()) == ACL_SUCCESS)
      versions[part] = printable(text.data());
  }
  return versions;
}

// This tells whether less is free while the host uses some memory, and more again afterwards.
bool follows_the_host(const Device& device) {
  constexpr size_t kLargestProbe = 512 << 20;
  const auto free = [&] { return device.memory().value_or(Device::Memory{}).free; };
  const size_t before = free();
  size_t during = 0;
  {
    const std::vector<char> probe(std::min(kLargestProbe, before / 4), 1);
    // The probe is read, so that the compiler must keep it.
    during = free() + std::ranges::count(probe, 1) / 4;
  }
  return during < before && during < free();
}

// Other programs also take and free memory, so two probes of three must agree.
bool shares_host_memory(const Device& device) {
  const std::optional<Device::Memory> memory = device.memory();
  struct sysinfo host{};
  if (!memory || sysinfo(&host) != 0) return false;
  const size_t hosts_total = host.totalram * host.mem_unit;
  if (memory->total >= hosts_total) return memory->total == hosts_total;
  const bool first = follows_the_host(device);
  return first == follows_the_host(device) ? first : follows_the_host(device);
}

}  // namespace

CardIdentity identify(const Device& device) {
  return {.uuid = uuid_of(device),
          .pci_address = pci_address_of(device),
          .cores = device.attribute(Device::Attribute::kCores),
          .vector_cores = device.attribute(Device::Attribute::kVectorCores),
          .versions = versions_of(device),
          .shares_host_memory = shares_host_memory(device)};
}

}  // namespace opgauge
