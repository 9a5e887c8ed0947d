#include "base/installation.h"

#include <algorithm>

#include "base/files.h"

namespace opgauge {
namespace {

std::filesystem::path config_folder() { return installation_root() / "share/opgauge/configs"; }

}  // namespace

std::filesystem::path installation_root() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

std::string find_config(const std::string& name) {
  // A folder does not count: `run smoke --out smoke` makes one.
  std::error_code ignored;
  const bool is_local = is_present(name) && !std::filesystem::is_directory(name, ignored);
  if (is_local || name.empty() || name.find('/') != std::string::npos) return name;
  for (const char* extension : {"", ".yaml", ".csv", ".json"}) {
    const auto path = config_folder() / (name + extension);
    if (std::filesystem::is_regular_file(path, ignored)) return path;
  }
  return name;
}

std::vector<std::filesystem::path> shipped_configs() {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(config_folder())) {
    // A link is only another name for a config.
    if (entry.is_regular_file() && !entry.is_symlink()) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

bool is_shipped_config(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::equivalent(path.parent_path(), config_folder(), ignored);
}

}  // namespace opgauge
