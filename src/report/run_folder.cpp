#include "report/run_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>

#include "base/files.h"
#include "base/json.h"
#include "base/log.h"
#include "base/text.h"
#include "base/text_file.h"
#include "report/host.h"
#include "report/record_reader.h"

namespace opgauge {
namespace {

namespace fs = std::filesystem;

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

void refuse_a_run_in(const fs::path& folder, const std::string& remedy) {
  for (const char* name : {kResultsFile, kManifestFile, kBenchmarkFile, kJunitFile, kPageFile}) {
    if (!is_present(folder / name)) continue;
    throw InputError({"--out"},
                     fmt::format("{} already holds a run ({}); name another folder, or add {}",
                                 printable(folder.string()), name, remedy));
  }
}

void write_manifest(const fs::path& folder, const std::string& text) {
  OutputFile file = OutputFile::draft(folder / kManifestFile);
  file.write(text);
  file.publish();
}

void write_derived_files(const StoredRun& run) {
  const auto is_of_another_backend = [&](const Record& record) {
    return record["backend"] != run.records.front()["backend"];
  };
  DerivedFiles derived(run.path, std::ranges::any_of(run.records, is_of_another_backend));
  Summary summary;
  for (const Record& record : run.records) {
    derived.add(record);
    summary.add(record);
  }
  derived.finish(run.manifest, summary, DerivedFiles::Origin::kStored);
}

}  // namespace

void require_no_run_in(const fs::path& folder) {
  refuse_a_run_in(folder, "--resume to finish it or --force to overwrite it");
}

void write_run(const StoredRun& run, bool force) {
  make_folder(run.path);
  const FileDescriptor lock = lock_folder(run.path);
  if (!force) refuse_a_run_in(run.path, "--force to overwrite it");
  RecordWriter results(OutputFile::draft(run.path / kResultsFile), Format::kCsv);
  for (const Record& record : run.records) results.write({&record, 1});
  if (run.manifest.is_null()) {
    std::error_code ignored;
    fs::remove(run.path / kManifestFile, ignored);
  } else {
    write_manifest(run.path,
                   run.manifest.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  }
  results.file().publish();
  remove_derived_files(run.path);
  write_derived_files(run);
}

void rebuild_reports(const fs::path& folder) {
  std::error_code ignored;
  if (!fs::is_directory(folder, ignored)) {
    throw InputError({source_name(folder)},
                     "this is not a folder; name one that holds results.csv");
  }
  const FileDescriptor lock = lock_folder(folder);
  write_derived_files(read_run(folder));
  log_info("reports: " + printable(folder.string()));
}

// Nothing of an old run is replaced until the new files have been written beside it.
RunFolder::RunFolder(const std::optional<fs::path>& path, Manifest manifest, bool resume)
    : path_(prepare_folder(path)),
      lock_(lock_folder(path_)),
      manifest_(std::move(manifest)),
      earlier_(resume ? read_earlier_run() : std::vector<Record>{}),
      results_(OutputFile::draft(path_ / kResultsFile), Format::kCsv),
      derived_(path_, manifest_.backends.size() > 1) {
  if (manifest_.started.empty()) manifest_.started = utc_now();
  const bool replaces_a_run = !resume && is_present(path_ / kManifestFile);
  add_case(earlier_);
  write_manifest(path_, format_manifest(manifest_, {}));
  results_.file().publish();
  remove_derived_files(path_);
  std::error_code ignored;
  if (replaces_a_run) fs::remove_all(dump_path(), ignored);
}

std::vector<Record> RunFolder::read_earlier_run() {
  if (!is_present(path_ / kManifestFile)) {
    refuse_a_run_in(path_, "--force in place of --resume, which needs run.json");
    return {};
  }
  const std::string manifest = path_ / kManifestFile;
  parse_at({source_name(manifest)},
           [&] { continue_manifest(manifest_, read_bytes(manifest, SIZE_MAX)); });
  const std::string results = path_ / kResultsFile;
  if (!is_present(results)) return {};
  std::vector<Record> records =
      parse_records(read_bytes(results, SIZE_MAX), source_name(results), CutRow::kDrop);
  const size_t rows_per_case = manifest_.backends.size();
  records.erase(records.end() - static_cast<ptrdiff_t>(records.size() % rows_per_case),
                records.end());
  for (size_t i = 0; i < records.size(); ++i) {
    if (i / rows_per_case >= manifest_.case_ids.size() ||
        records[i]["case_id"] != manifest_.case_ids[i / rows_per_case] ||
        records[i]["backend"] != manifest_.backends[i % rows_per_case].label) {
      throw InputError({source_name(results), static_cast<int>(i + 2)},
                       "cannot resume: this is not the row that the run has here");
    }
  }
  return records;
}

void RunFolder::add_case(std::span<const Record> records) {
  results_.write(records);
  for (const Record& record : records) derived_.add(record);
}

void RunFolder::finish(const std::string& status, const Summary& summary) {
  manifest_.status = status;
  manifest_.finished = utc_now();
  const std::string manifest = format_manifest(manifest_, summary);
  write_manifest(path_, manifest);
  derived_.finish(Json::parse(manifest), summary, DerivedFiles::Origin::kMeasuredHere);
}

}  // namespace opgauge
