#include "config/init/package.h"

#include <algorithm>
#include <filesystem>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"

namespace opgauge {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> files_under(const fs::path& folder, const std::string& glob) {
  std::vector<std::string> paths;
  try {
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
      if (matches_glob(glob, entry.path().filename()) && entry.is_regular_file())
        paths.push_back(entry.path());
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError({printable(folder.string())}, "cannot read: " + error.code().message());
  }
  std::ranges::sort(paths);
  return paths;
}

// The header's path may be too short to show the package, as it is in the header's own folder.
std::optional<fs::path> package_of(const std::string& header) {
  for (const fs::path& start : {fs::path(header).lexically_normal(), fs::path(real_path(header))}) {
    for (fs::path at = start; at.has_relative_path(); at = at.parent_path()) {
      if (at.filename() == "op_api") return at.parent_path();
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> headers_in_package(const std::string& folder) {
  const fs::path published = fs::path(folder) / "op_api/include";
  const fs::path root = is_present(published) ? published : fs::path(folder);
  std::vector<std::string> headers = files_under(root, "*.h");
  std::ranges::move(files_under(root, "*.hpp"), std::back_inserter(headers));
  std::ranges::sort(headers);
  return headers;
}

std::vector<std::string> op_info_files_for(const std::string& header) {
  const std::optional<fs::path> package = package_of(header);
  const fs::path configs = package.value_or("") / "op_impl/ai_core/tbe/config";
  if (!package || !is_present(configs)) return {};
  std::vector<std::string> files = files_under(configs, "aic-*-ops-info*.json");
  // Most custom operators are written for the A2.
  std::ranges::stable_partition(
      files, [](const fs::path& file) { return file.parent_path().filename() == "ascend910b"; });
  return files;
}

}  // namespace opgauge
