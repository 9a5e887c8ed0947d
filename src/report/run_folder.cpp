#include "report/run_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include <array>
#include <cerrno>

#include "base/text.h"
#include "report/host.h"

namespace opgauge {
namespace {

namespace fs = std::filesystem;

constexpr const char* kResults = "results.csv";
constexpr const char* kManifest = "run.json";
constexpr const char* kBenchmarks = "benchmark.json";

// Whether the folder is new.
bool make_folder(const fs::path& path) {
  std::error_code error;
  const bool made = fs::create_directories(path, error);
  if (error)
    throw UnusableError("cannot create " + printable(path.string()) + ": " + error.message());
  return made;
}

fs::path prepare_folder(const std::optional<fs::path>& chosen) {
  if (chosen) {
    make_folder(*chosen);
    return *chosen;
  }
  const std::string stem = "reports/" + utc_now("%Y%m%d-%H%M%S");
  fs::path path = stem;
  for (int copy = 2; !make_folder(path); ++copy) path = stem + "-" + std::to_string(copy);
  return path;
}

// Two runs must not write one folder at once. Where a file system has no locks, they are trusted.
FileDescriptor lock_folder(const fs::path& path) {
  FileDescriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw UnusableError("another run is writing to " + printable(path.string()));
  }
  return folder;
}

// run.json is written before the other files are emptied: if that fails, an old run is still whole.
Manifest begin(Manifest manifest, const fs::path& folder) {
  manifest.started = utc_now();
  for (BackendRecord& backend : manifest.backends)
    backend.libraries = record_libraries(backend.info);
  replace_file(folder / kManifest, format_manifest(manifest, {}));
  return manifest;
}

}  // namespace

void require_no_run_in(const fs::path& folder) {
  for (const char* name : {kResults, kManifest, kBenchmarks}) {
    std::error_code ignored;
    if (!fs::exists(folder / name, ignored)) continue;
    throw InputError({"--out"}, printable(folder.string()) + " already holds a run (" + name +
                                    "); name another folder, or add --force to overwrite it");
  }
}

RunFolder::RunFolder(const std::optional<fs::path>& path, Manifest manifest)
    : path_(prepare_folder(path)),
      lock_(lock_folder(path_)),
      manifest_(begin(std::move(manifest), path_)),
      results_(OutputFile::create(path_ / kResults), Format::kCsv),
      benchmarks_(OutputFile::create(path_ / kBenchmarks), manifest_.backends.size() > 1) {}

void RunFolder::add(const Row& row) {
  results_.write(record_of(row));
  benchmarks_.add(row);
}

void RunFolder::finish(const std::string& status, const Summary& summary) {
  benchmarks_.finish();
  manifest_.status = status;
  manifest_.finished = utc_now();
  replace_file(path_ / kManifest, format_manifest(manifest_, summary));
}

}  // namespace opgauge
