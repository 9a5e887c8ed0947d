#include "run/earlier_build.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "store/host.h"
#include "store/kept_build.h"

namespace opgauge {

RemoteBackend EarlierBuild::open_beside(const RemoteBackend& twin) {
  const Manifest::Backend* build = rows_.description();
  if (build == nullptr) throw UnusableError("it has no run.json");
  const auto opened = std::ranges::find(build->libraries, build->opened, &Manifest::Library::path);
  if (opened == build->libraries.end() || !opened->sha256)
    throw UnusableError("it ran an install, or is from a version that kept no build");
  if (is_custom_package(opened->path) && opened->path == twin.opened_library()) {
    throw UnusableError(
        "its package was installed where the new one is, and no hash covers the device code");
  }
  const auto changed = std::ranges::find_if(build->libraries, [](const Manifest::Library& library) {
    return library.sha256 && sha256_of_file(library.path) != library.sha256;
  });
  if (changed == build->libraries.end()) return open(opened->path, twin, twin.options());
  const std::filesystem::path copy = kept_path(*opened, rows_.run().path);
  if (!is_present(copy))
    throw UnusableError(printable(changed->path) + " has changed or gone, and the run has no copy");
  BackendOptions options = twin.options();
  options.library_path = library_path_for_copies(copy.parent_path());
  return open(std::filesystem::absolute(copy), twin, options);
}

std::string EarlierBuild::library_path_for_copies(const std::filesystem::path& folder) {
  // The folder goes by its descriptor, since a colon in its name, as in a time, would split the
  // path.
  copies_ = FileDescriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  std::vector<std::string> folders = {fmt::format("/proc/{}/fd/{}", getpid(), copies_.get())};
  const char* users = std::getenv("LD_LIBRARY_PATH");
  if (users != nullptr && *users != '\0') folders.emplace_back(users);
  for (const Manifest::Library& library : rows_.description()->libraries) {
    const std::filesystem::path copy = kept_path(library, rows_.run().path);
    if (!copy.empty() && is_present(copy)) {
      if (sha256_of_file(copy) == library.sha256) continue;
      throw UnusableError(printable(copy.string()) + " is not the library that the run recorded");
    }
    // A copy cannot find a library by its own place, as the original did through $ORIGIN.
    const std::string original = std::filesystem::path(library.path).parent_path();
    if (std::ranges::count(folders, original) == 0) folders.push_back(original);
  }
  return join(folders, ":");
}

RemoteBackend EarlierBuild::open(const std::string& library, const RemoteBackend& twin,
                                 const BackendOptions& options) const {
  RemoteBackend backend({kBaselinePrefix + twin.spec().label, library, library}, options,
                        twin.catalogue());
  const std::vector<Manifest::Library> loaded = hash_libraries(backend.info());
  for (const Manifest::Library& stored : rows_.description()->libraries) {
    const auto is_it = [&](const Manifest::Library& other) {
      return stored.sha256 ? other.sha256 == stored.sha256 : other.path == stored.path;
    };
    if (stored.is_late || std::ranges::any_of(loaded, is_it)) continue;
    throw UnusableError("it no longer loads the " + printable(stored.path) + " that it ran with");
  }
  return backend;
}

void EarlierBuild::require_no_new_code_in(const RemoteBackend& backend) const {
  const std::vector<Manifest::Library>& libraries = rows_.description()->libraries;
  for (const std::string& used : backend.used_libraries()) {
    const std::filesystem::path file = real_path(used);
    for (const Manifest::Library& stored : libraries) {
      if (!stored.is_late || std::filesystem::path(stored.path).filename() != file.filename())
        continue;
      if (stored.sha256 &&
          std::ranges::count(libraries, sha256_of_file(file), &Manifest::Library::sha256) == 0)
        throw UnusableError("it loads " + printable(file.string()) + ", which has changed");
    }
  }
}

}  // namespace opgauge
