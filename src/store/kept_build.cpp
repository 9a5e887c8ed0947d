#include "store/kept_build.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "base/files.h"
#include "base/log.h"
#include "base/text.h"

namespace opgauge {
namespace {

constexpr const char* kKeptFolder = "kept-builds";

double bytes_of(const Manifest::Library& library) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(library.path, error);
  return error || !library.sha256 ? HUGE_VAL : static_cast<double>(size);
}

}  // namespace

void choose_kept_libraries(Manifest& manifest, size_t backend, const BackendInfo& info,
                           double& room) {
  Manifest::Backend& build = manifest.backends.at(backend);
  // A package's device code lies beside its library, so a copy of the library is not its build.
  if (build.opened.empty() || is_custom_package(build.opened)) return;
  const auto first = std::ranges::find(manifest.backends, build.opened, &Manifest::Backend::opened);
  if (&*first != &build) {
    build.libraries = first->libraries;
    return;
  }
  double all_bytes = 0;
  for (const Manifest::Library& library : build.libraries) all_bytes += bytes_of(library);
  const bool keeps_all = all_bytes <= room;
  for (size_t i = 0; i < build.libraries.size(); ++i) {
    Manifest::Library& library = build.libraries[i];
    if (!keeps_all && (library.path != build.opened || bytes_of(library) > room)) continue;
    room -= bytes_of(library);
    // The loader will ask for a dependency by the same name again.
    const std::string name = std::filesystem::path(info.libraries.at(i)).filename();
    library.kept = fmt::format("{}/{}/{}", kKeptFolder, backend, name);
  }
}

std::filesystem::path kept_path(const Manifest::Library& library,
                                const std::filesystem::path& folder) {
  const std::filesystem::path kept = std::filesystem::path(library.kept).lexically_normal();
  return kept.parent_path().parent_path() == kKeptFolder ? folder / kept : "";
}

void keep_libraries(const Manifest& manifest, const std::filesystem::path& folder,
                    const std::filesystem::path& from) {
  for (const Manifest::Backend& backend : manifest.backends) {
    for (const Manifest::Library& library : backend.libraries) {
      const std::filesystem::path copy = kept_path(library, folder);
      if (copy.empty() || is_present(copy)) continue;
      const std::string source = from.empty() ? library.path : kept_path(library, from).string();
      const std::string draft = copy.string() + ".part";
      std::error_code error;
      std::filesystem::create_directories(copy.parent_path(), error);
      if (std::filesystem::copy_file(source, draft,
                                     std::filesystem::copy_options::overwrite_existing, error)) {
        std::filesystem::rename(draft, copy, error);
      }
      if (!error) continue;
      unlink(draft.c_str());
      log_warning(printable(fmt::format("cannot keep a copy of {}: {}", source, error.message())));
    }
  }
}

void remove_kept_libraries(const Manifest& manifest, const std::filesystem::path& folder) {
  for (const Manifest::Backend& backend : manifest.backends) {
    for (const Manifest::Library& library : backend.libraries) {
      const std::filesystem::path copy = kept_path(library, folder);
      // A link on the way could lead to files that are not ours.
      if (copy.empty() || real_path(copy) != kept_path(library, real_path(folder))) continue;
      remove_file(copy);
      if (rmdir(copy.parent_path().c_str()) == 0) rmdir((folder / kKeptFolder).c_str());
    }
  }
}

}  // namespace opgauge
