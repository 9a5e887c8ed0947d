// This finds the libraries of a CANN install.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "run/locate.h"

namespace opgauge {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDriverRoot = "/usr/local/Ascend/driver";
constexpr std::string_view kPackageLibraries = "op_api/lib";

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// The file has KEY=VALUE lines.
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

bool is_install(const std::string& root) { return !runtime_libraries(root).empty(); }

std::vector<std::string> usual_roots() {
  std::vector<std::string> roots;
  for (const std::string& prefix : {std::string("/usr/local"), environment("HOME")}) {
    roots.push_back(prefix + "/Ascend/cann");
    roots.push_back(prefix + "/Ascend/ascend-toolkit/latest");
  }
  return roots;
}

// A root that the user named is the only candidate: another install must not stand in for it.
fs::path find_root() {
  const std::string named = environment("ASCEND_HOME_PATH");
  const std::vector<std::string> candidates = named.empty() ? usual_roots() : std::vector{named};
  const auto root = std::ranges::find_if(candidates, is_install);
  if (root != candidates.end()) return fs::absolute(*root);
  throw UnusableError(fmt::format(
      "no lib64/libacl_rt.so or lib64/libascendcl.so in {}; set ASCEND_HOME_PATH to a CANN install",
      printable(join(candidates, ", "))));
}

std::string setting_or(const char* name, const fs::path& otherwise) {
  return environment(name).empty() ? otherwise.string() : environment(name);
}

fs::path opp_folder(const fs::path& root) { return setting_or("ASCEND_OPP_PATH", root / "opp"); }

// The folders come before those that the variable holds already.
std::string prepend(std::vector<std::string> folders, const char* name) {
  if (!environment(name).empty()) folders.push_back(environment(name));
  return join(folders, ":");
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

std::vector<std::string> custom_operators(const fs::path& root) {
  const fs::path opp = opp_folder(root);
  std::vector<std::string> packages = split(environment("ASCEND_CUSTOM_OPP_PATH"), ":");
  const auto vendors = read_setting(opp / "vendors/config.ini", "load_priority");
  for (const std::string& name : split_list(vendors.value_or(""))) {
    packages.push_back(opp / "vendors" / name);
  }
  std::vector<std::string> libraries;
  for (const std::string& package : packages) {
    const fs::path library = fs::path(package) / kPackageLibraries / kPackageLibrary;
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

// The set_env scripts of the install and of the packages would set the same. This install comes
// first, so that it finds its own parts.
std::map<std::string, std::string> worker_environment(const fs::path& root,
                                                      const std::vector<std::string>& custom) {
  std::vector<std::string> folders = {root / "lib64", root / "lib64/plugin/opskernel",
                                      root / "lib64/plugin/nnengine"};
  for (const fs::path library : custom) folders.push_back(library.parent_path());
  std::string search = prepend(folders, "LD_LIBRARY_PATH");
  for (const std::string& folder :
       existing(kDriverRoot, {"lib64", "lib64/common", "lib64/driver"})) {
    search += ":" + folder;
  }
  return {{"ASCEND_HOME_PATH", root},
          {"ASCEND_OPP_PATH", opp_folder(root)},
          {"ASCEND_AICPU_PATH", setting_or("ASCEND_AICPU_PATH", root)},
          {"LD_LIBRARY_PATH", search}};
}

BackendFiles install_behind(const std::vector<std::string>& custom, const fs::path& root) {
  BackendFiles files{.runtime = runtime_libraries(root),
                     .operators = custom,
                     .environment = worker_environment(root, custom),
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
  return files;
}

// This finds the library in a package's folder. `library` may be a link into or out of that folder.
std::optional<fs::path> path_in_package(const fs::path& library) {
  const fs::path beside = real_path(library.parent_path()) / library.filename();
  for (const fs::path& path : {library, beside, fs::path(real_path(library))}) {
    if (path.parent_path().string().ends_with(fmt::format("/{}", kPackageLibraries))) return path;
  }
  return std::nullopt;
}

}  // namespace

BackendFiles locate_ascend() {
  const fs::path root = find_root();
  return install_behind(custom_operators(root), root);
}

// The runtime finds device code through ASCEND_CUSTOM_OPP_PATH, and not beside the library. Other
// packages supply no entry point here, since one of them may be another build of this one.
BackendFiles locate_custom_package(const std::string& library) {
  const std::optional<fs::path> path = path_in_package(library);
  BackendFiles files{
      .operators = {library},
      .advice = "if it is for an Ascend card, set ASCEND_HOME_PATH to a CANN install"};
  if (!environment("ASCEND_HOME_PATH").empty() || std::ranges::any_of(usual_roots(), is_install)) {
    if (!path) {
      throw UnusableError(fmt::format(
          "{} is not in the {} folder of a package, so it would run another build's device code; "
          "install the package, and name the library there",
          printable(library), kPackageLibraries));
    }
    files = install_behind({*path}, find_root());
  }
  if (path) {
    const fs::path package = path->parent_path().parent_path().parent_path();
    if (package.string().find(':') != std::string::npos) {
      throw UnusableError("ASCEND_CUSTOM_OPP_PATH cannot hold a path with a colon; rename " +
                          printable(package.string()));
    }
    files.environment["ASCEND_CUSTOM_OPP_PATH"] = prepend({package}, "ASCEND_CUSTOM_OPP_PATH");
  }
  return files;
}

}  // namespace opgauge
