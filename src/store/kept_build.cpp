#include "store/kept_build.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/files.h"
#include "base/log.h"
#include "base/text.h"
#include "store/host.h"

namespace opgauge {
namespace {

constexpr const char* kKeptFolder = "kept-builds";

double bytes_of(const Manifest::Library& library) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(library.path, error);
  return error || !library.sha256 ? HUGE_VAL : static_cast<double>(size);
}

bool is_copy_of(const Manifest::Library& library, const std::filesystem::path& file) {
  return library.sha256 && sha256_of_file(file) == library.sha256;
}

OptionalError make_copy(const Manifest::Library& library, const std::filesystem::path& copy,
                        std::span<const std::filesystem::path> others) {
  namespace fs = std::filesystem;
  if (is_present(copy))
    return is_copy_of(library, copy) ? OptionalError() : copy.string() + " is in the way";
  std::vector<fs::path> sources = {library.path};
  for (const fs::path& other : others) sources.push_back(kept_path(library, other));
  const auto source = std::ranges::find_if(
      sources, [&](const fs::path& file) { return is_copy_of(library, file); });
  if (source == sources.end()) return "it has changed since the run began";
  const std::string draft = copy.string() + ".opgauge-part";
  std::error_code error;
  fs::create_directories(copy.parent_path(), error);
  if (fs::copy_file(*source, draft, fs::copy_options::overwrite_existing, error))
    fs::rename(draft, copy, error);
  if (!error) return std::nullopt;
  unlink(draft.c_str());
  return error.message();
}

}  // namespace

void add_late_libraries(Manifest::Backend& backend, std::span<const std::string> loaded) {
  BackendInfo late;
  for (const std::string& path : loaded) {
    // A compiler's temporary library may be gone already.
    if (is_present(path) &&
        std::ranges::count(backend.libraries, real_path(path), &Manifest::Library::path) == 0)
      late.libraries.push_back(path);
  }
  for (const Manifest::Library& library : hash_libraries(late))
    backend.libraries.emplace_back(library).is_late = true;
}

void choose_kept_libraries(Manifest& manifest, size_t backend, std::span<const std::string> loaded,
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
  for (Manifest::Library& library : build.libraries) {
    if (!keeps_all && (library.path != build.opened || bytes_of(library) > room)) continue;
    room -= bytes_of(library);
    // The loader will ask for a dependency by the same name again.
    const auto asked = std::ranges::find(loaded, library.path, real_path);
    const std::string name =
        std::filesystem::path(asked != loaded.end() ? *asked : library.path).filename();
    library.kept = fmt::format("{}/{}/{}", kKeptFolder, backend, name);
  }
}

std::filesystem::path kept_path(const Manifest::Library& library,
                                const std::filesystem::path& folder) {
  const std::filesystem::path kept = std::filesystem::path(library.kept).lexically_normal();
  return kept.parent_path().parent_path() == kKeptFolder ? folder / kept : "";
}

void keep_libraries(const Manifest& manifest, const std::filesystem::path& folder,
                    std::span<const std::filesystem::path> others) {
  for (const Manifest::Backend& backend : manifest.backends) {
    for (const Manifest::Library& library : backend.libraries) {
      const std::filesystem::path copy = kept_path(library, folder);
      if (const OptionalError error =
              copy.empty() ? std::nullopt : make_copy(library, copy, others))
        log_warning(printable(fmt::format("cannot keep a copy of {}: {}", library.path, *error)));
    }
  }
}

void remove_kept_libraries(const Manifest& manifest, const std::filesystem::path& folder,
                           const Manifest& successor) {
  std::set<std::string> in_use;
  for (const Manifest::Backend& backend : successor.backends) {
    for (const Manifest::Library& library : backend.libraries) in_use.insert(library.path);
  }
  for (const Manifest::Backend& backend : manifest.backends) {
    for (const Manifest::Library& library : backend.libraries) {
      const std::filesystem::path copy = kept_path(library, real_path(folder));
      // A link on the way could lead to files that are not ours.
      if (real_path(copy) != copy || in_use.contains(copy) || !is_copy_of(library, copy)) continue;
      remove_file(copy);
      if (rmdir(copy.parent_path().c_str()) == 0) rmdir((folder / kKeptFolder).c_str());
    }
  }
}

}  // namespace opgauge
