#include "store/latest.h"

#include <unistd.h>

#include <algorithm>

#include "base/files.h"
#include "base/log.h"

namespace opgauge {
namespace {

constexpr const char* kLatest = "latest";

}  // namespace

void link_as_latest(const std::filesystem::path& run) {
  namespace fs = std::filesystem;
  const fs::path folder = real_path(run);
  const fs::path link = fs::path(kReportsFolder) / kLatest;
  std::error_code error;
  if (!fs::equivalent(folder.parent_path(), kReportsFolder, error)) return;
  if (is_present(link) && !fs::is_symlink(link, error)) return;
  // A rename replaces the link at once, so a reader never finds it missing.
  const fs::path draft = fs::path(kReportsFolder) / (".latest-" + std::to_string(getpid()));
  fs::create_directory_symlink(folder.filename(), draft, error);
  if (!error) fs::rename(draft, link, error);
  if (error) log_warning("cannot make the link " + link.string() + ": " + error.message());
}

std::vector<std::string> without_latest(std::vector<std::string> paths) {
  const auto is_latest = [](const std::string& path) {
    const std::filesystem::path link = path.substr(0, path.find_last_not_of('/') + 1);
    std::error_code ignored;
    return link.filename() == kLatest && std::filesystem::is_symlink(link, ignored);
  };
  const std::vector<std::string> all = paths;
  std::erase_if(paths, [&](const std::string& path) {
    return is_latest(path) && std::ranges::any_of(all, [&](const std::string& other) {
             return !is_latest(other) && real_path(other) == real_path(path);
           });
  });
  return paths;
}

}  // namespace opgauge
