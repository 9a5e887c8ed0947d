#include "store/host.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <memory>

#include "base/files.h"
#include "base/parallel.h"
#include "base/processor.h"
#include "base/text.h"

namespace opgauge {
namespace {

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

std::string processor_name() {
  if (const std::string model = processor_field("model name"); !model.empty()) return model;
  // An Arm processor reports only numbers.
  const std::string part = processor_field("CPU part");
  if (part.empty()) return system_names().machine;
  return fmt::format("Arm part {} by {}", part, processor_field("CPU implementer"));
}

// The keys are those of Google Benchmark's JSON.
Json describe_cpu() {
  Json caches = Json::array();
  for (const auto& [type, level, bytes, cores] : processor_caches())
    caches.push_back({{"type", type}, {"level", level}, {"size", bytes}, {"num_sharing", cores}});
  std::array<double, 3> load{};
  getloadavg(load.data(), load.size());
  return {{"num_cpus", sysconf(_SC_NPROCESSORS_ONLN)},
          {"mhz_per_cpu", std::strtol(processor_field("cpu MHz").c_str(), nullptr, 10)},
          {"cpu_scaling_enabled", scales_its_frequency()},
          {"caches", caches},
          {"load_avg", load}};
}

}  // namespace

std::optional<std::string> sha256_of_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (!file || EVP_DigestInit_ex(hash.get(), EVP_sha256(), nullptr) != 1) return std::nullopt;
  std::array<char, 1 << 16> buffer;
  while (file.read(buffer.data(), buffer.size()).gcount() > 0) {
    EVP_DigestUpdate(hash.get(), buffer.data(), file.gcount());
  }
  std::array<unsigned char, 32> digest{};
  if (file.bad() || EVP_DigestFinal_ex(hash.get(), digest.data(), nullptr) != 1)
    return std::nullopt;
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string host_name() { return printable(system_names().nodename); }

Manifest::Host describe_this_host() {
  const utsname names = system_names();
  return {.name = host_name(),
          .system = printable(fmt::format("{} {} {}", names.sysname, names.release, names.machine)),
          .processor = processor_name(),
          .cores = available_cores(),
          .cpu = describe_cpu()};
}

std::string utc_now(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, gmtime_r(&now, &parts))};
}

std::vector<Manifest::Library> hash_libraries(const BackendInfo& info) {
  // PyTorch's dependencies run to gigabytes.
  constexpr uintmax_t kLargeBytes = 64 << 20;
  std::vector<Manifest::Library> libraries;
  for (const std::string& loaded : info.libraries) {
    const std::string path = real_path(loaded);
    std::error_code ignored;
    const bool supplies = std::ranges::any_of(
        info.entry_points, [&](const auto& entry_point) { return entry_point.second == path; });
    const bool hashed = supplies || std::filesystem::file_size(path, ignored) <= kLargeBytes;
    libraries.push_back({path, hashed ? sha256_of_file(path) : std::nullopt});
  }
  return libraries;
}

}  // namespace opgauge
