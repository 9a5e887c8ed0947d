// Finds the libraries of a CANN install.
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>

#include "backend/locate.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"

namespace opgauge {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDriverRoot = "/usr/local/Ascend/driver";

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// The value of `key` in a file of KEY=VALUE lines.
std::optional<std::string> read_setting(const fs::path& file, std::string_view key) {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    const size_t equals = line.find('=');
    if (equals != std::string::npos && lower(trim(line.substr(0, equals))) == key) {
      return std::string(trim(line.substr(equals + 1)));
    }
  }
  return std::nullopt;
}

std::vector<std::string> existing(const fs::path& folder, const std::vector<std::string>& names) {
  std::vector<std::string> paths;
  for (const std::string& name : names) {
    if (is_present(folder / name)) paths.push_back(folder / name);
  }
  return paths;
}

std::vector<std::string> runtime_libraries(const fs::path& root) {
  return existing(root / "lib64", {"libacl_rt.so", "libascendcl.so"});
}

// A root that the user named is the only candidate: another install must not stand in for it.
fs::path find_root() {
  std::vector<std::string> candidates = {environment("ASCEND_HOME_PATH")};
  if (candidates.front().empty()) {
    candidates.clear();
    for (const std::string& prefix : {std::string("/usr/local"), environment("HOME")}) {
      candidates.push_back(prefix + "/Ascend/cann");
      candidates.push_back(prefix + "/Ascend/ascend-toolkit/latest");
    }
  }
  for (const std::string& root : candidates) {
    if (!runtime_libraries(root).empty()) return fs::absolute(root);
  }
  throw UnusableError(fmt::format(
      "no lib64/libacl_rt.so or lib64/libascendcl.so in {}; set ASCEND_HOME_PATH to a CANN install",
      printable(join(candidates, ", "))));
}

// The old library and the split ones must not be combined.
std::vector<std::string> builtin_operators(const fs::path& root) {
  const fs::path folder = root / "lib64";
  if (is_present(folder / "libopapi_math.so")) {
    return existing(folder, {"libopapi_math.so", "libopapi_nn.so", "libopapi_cv.so",
                             "libopapi_transformer.so", "libopapi_oam.so", "libopapi_legacy.so"});
  }
  return existing(folder, {"libopapi.so"});
}

std::vector<std::string> custom_operators(const fs::path& opp) {
  std::vector<std::string> packages = split(environment("ASCEND_CUSTOM_OPP_PATH"), ":");
  const auto vendors = read_setting(opp / "vendors/config.ini", "load_priority");
  for (const std::string& name : split_list(vendors.value_or(""))) {
    packages.push_back(opp / "vendors" / name);
  }
  std::vector<std::string> libraries;
  for (const std::string& package : packages) {
    const fs::path library = fs::path(package) / "op_api/lib/libcust_opapi.so";
    if (!package.empty() && is_present(library)) libraries.push_back(fs::absolute(library));
  }
  return libraries;
}

std::map<std::string, std::string> package_versions(const fs::path& root) {
  std::map<std::string, std::string> versions;
  const auto add = [&](const std::string& name, const fs::path& folder) {
    if (const auto version = read_setting(folder / "version.info", "version")) {
      versions[printable(name)] = printable(*version);
    }
  };
  std::error_code ignored;
  for (const fs::directory_entry& package : fs::directory_iterator(root / "share/info", ignored)) {
    add(package.path().filename(), package.path());
  }
  if (versions.empty()) {
    for (const char* package : {"runtime", "opp"}) add(package, root / package);
  }
  add("driver", kDriverRoot);
  return versions;
}

}  // namespace

BackendFiles locate_ascend() {
  const fs::path root = find_root();
  const std::string named_opp = environment("ASCEND_OPP_PATH");
  const fs::path opp = named_opp.empty() ? root / "opp" : fs::path(named_opp);
  BackendFiles files{.runtime = runtime_libraries(root),
                     .operators = custom_operators(opp),
                     .versions = package_versions(root),
                     .advice =
                         "it needs the Ascend driver and a card; see npu-smi info and "
                         "ASCEND_RT_VISIBLE_DEVICES, and source set_env.sh of " +
                         printable(root.string())};
  const std::vector<std::string> builtin = builtin_operators(root);
  files.operators.insert(files.operators.end(), builtin.begin(), builtin.end());
  if (files.operators.empty() || !is_present(root / "lib64/libnnopbase.so")) {
    throw UnusableError(fmt::format(
        "no {} in {}; install CANN's toolkit and operator packages, or set ASCEND_HOME_PATH",
        files.operators.empty() ? "libopapi_math.so or libopapi.so" : "libnnopbase.so",
        printable((root / "lib64").string())));
  }
  files.runtime.push_back(root / "lib64/libnnopbase.so");

  // What set_env.sh would have set. This install comes first, so that it finds its own parts.
  std::vector<std::string> search = {root / "lib64"};
  if (!environment("LD_LIBRARY_PATH").empty()) search.push_back(environment("LD_LIBRARY_PATH"));
  for (std::string& folder : existing(kDriverRoot, {"lib64", "lib64/common", "lib64/driver"})) {
    search.push_back(std::move(folder));
  }
  files.environment = {
      {"ASCEND_HOME_PATH", root}, {"ASCEND_OPP_PATH", opp}, {"LD_LIBRARY_PATH", join(search, ":")}};
  return files;
}

}  // namespace opgauge
