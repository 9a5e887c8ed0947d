#include "report/run_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include <array>
#include <cerrno>

#include "base/text.h"
#include "base/text_file.h"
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

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

}  // namespace

void require_no_run_in(const fs::path& folder) {
  for (const char* name : {kResults, kManifest, kBenchmarks}) {
    if (!is_present(folder / name)) continue;
    throw InputError(
        {"--out"},
        printable(folder.string()) + " already holds a run (" + name +
            "); name another folder, or add --resume to finish it or --force to overwrite it");
  }
}

// Nothing of an old run is replaced until the new files have been written beside it.
RunFolder::RunFolder(const std::optional<fs::path>& path, Manifest manifest, bool resume)
    : path_(prepare_folder(path)),
      lock_(lock_folder(path_)),
      manifest_(std::move(manifest)),
      earlier_(resume ? read_earlier_run() : std::vector<Record>{}),
      results_(OutputFile::draft(path_ / kResults), Format::kCsv),
      benchmarks_(OutputFile::draft(path_ / kBenchmarks), manifest_.backends.size() > 1) {
  if (manifest_.started.empty()) manifest_.started = utc_now();
  const bool replaces_a_run = !resume && is_present(path_ / kManifest);
  add_case(earlier_);
  write_manifest({});
  results_.file().publish();
  std::error_code ignored;
  fs::remove(path_ / kBenchmarks, ignored);
  if (replaces_a_run) fs::remove_all(dump_path(), ignored);
}

std::vector<Record> RunFolder::read_earlier_run() {
  if (!is_present(path_ / kManifest)) {
    require_no_run_in(path_);
    return {};
  }
  const std::string manifest = path_ / kManifest;
  parse_at({source_name(manifest)},
           [&] { continue_manifest(manifest_, read_bytes(manifest, SIZE_MAX)); });
  const std::string results = path_ / kResults;
  if (!is_present(results)) return {};
  std::vector<Record> records = parse_records(read_bytes(results, SIZE_MAX), source_name(results));
  const size_t rows_per_case = manifest_.backends.size();
  records.erase(records.end() - static_cast<ptrdiff_t>(records.size() % rows_per_case),
                records.end());
  for (size_t i = 0; i < records.size(); ++i) {
    if (i / rows_per_case >= manifest_.case_ids.size() ||
        records[i]["case_id"] != manifest_.case_ids[i / rows_per_case]) {
      throw InputError({source_name(results), static_cast<int>(i + 2)},
                       "cannot resume: this is not the row that the run has here");
    }
  }
  return records;
}

void RunFolder::add_case(std::span<const Record> records) {
  results_.write(records);
  for (const Record& record : records) benchmarks_.add(record);
}

void RunFolder::finish(const std::string& status, const Summary& summary) {
  benchmarks_.finish();
  manifest_.status = status;
  manifest_.finished = utc_now();
  write_manifest(summary);
}

void RunFolder::write_manifest(const Summary& summary) const {
  OutputFile file = OutputFile::draft(path_ / kManifest);
  file.write(format_manifest(manifest_, summary));
  file.publish();
}

}  // namespace opgauge
