#pragma once

#include <filesystem>
#include <optional>

#include "report/derived_files.h"
#include "report/manifest.h"
#include "report/record_writer.h"
#include "report/stored_run.h"

namespace opgauge {

// Throws InputError if the folder holds a run.
void require_no_run_in(const std::filesystem::path& folder);

// Writes a whole run folder at run.path. Throws InputError if it holds a run, unless `force`.
void write_run(const StoredRun& run, bool force);

// Makes benchmark.json, junit.xml and report.html again, from results.csv and run.json.
void rebuild_reports(const std::filesystem::path& folder);

// The files that a run leaves. Each case's rows are on disk as soon as it ends.
class RunFolder {
 public:
  // Without a path, a new folder under reports/. With `resume`, the finished cases of a run in the
  // folder are kept, or InputError is thrown if it is another run; without, it is replaced.
  RunFolder(const std::optional<std::filesystem::path>& path, Manifest manifest, bool resume);

  const std::filesystem::path& path() const { return path_; }

  std::filesystem::path dump_path() const { return path_ / "dumps"; }

  // The rows that were kept, one for each backend and finished case. Only the first call has them.
  std::vector<Record> take_earlier_records() { return std::move(earlier_); }

  void add_case(std::span<const Record> records);
  void finish(const std::string& status, const Summary& summary);

 private:
  std::vector<Record> read_earlier_run();

  std::filesystem::path path_;
  FileDescriptor lock_;
  Manifest manifest_;
  std::vector<Record> earlier_;
  RecordWriter results_;
  DerivedFiles derived_;
};

}  // namespace opgauge
