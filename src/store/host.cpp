#include "store/host.h"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <sys/utsname.h>

#include <array>
#include <ctime>
#include <fstream>
#include <memory>

#include "base/text.h"

namespace opgauge {
namespace {

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

std::string cpu_field(std::string_view name) {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with(name)) return printable(trim(line.substr(line.find(':') + 1)));
  }
  return "";
}

}  // namespace

std::string host_name() { return printable(system_names().nodename); }

std::string operating_system() {
  const utsname names = system_names();
  return printable(fmt::format("{} {} {}", names.sysname, names.release, names.machine));
}

std::string processor_name() {
  if (const std::string model = cpu_field("model name"); !model.empty()) return model;
  // Arm has only numbers.
  const std::string part = cpu_field("CPU part");
  if (part.empty()) return system_names().machine;
  return fmt::format("Arm part {} by {}", part, cpu_field("CPU implementer"));
}

std::string utc_now(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, gmtime_r(&now, &parts))};
}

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
  std::string hex;
  for (const unsigned char byte : digest) hex += fmt::format("{:02x}", byte);
  return hex;
}

}  // namespace opgauge
