#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "base/output_file.h"
#include "ops/catalogue.h"
#include "store/record_reader.h"
#include "store/stored_run.h"

namespace opgauge {

// The user chooses what becomes of a run that is in the folder already.
enum class EarlierRun { kRefuse, kReplace, kResume };

// This makes a new folder under reports/, whose name ends in the date and time.
std::filesystem::path make_dated_folder(const std::string& prefix = "");

// Any one of a run's five files counts as a run.
bool holds_a_run(const std::filesystem::path& folder);

// A run in the folder throws InputError. `remedy` names the flags that would help.
void require_no_run_in(const std::filesystem::path& folder, const std::string& remedy);

// A file that --force would overwrite throws InputError.
void require_no_file(const std::filesystem::path& file);

// A resumed run and a merged run start with rows that were measured earlier.
struct EarlierRows {
  std::vector<Record> records{};
  UserAdditions additions{};
  // The cases that showed these faults do not run again.
  std::vector<std::string> unmet_requirements{};
};

// A RunFolder holds the folder's lock, and writes results.csv and run.json.
class RunFolder {
 public:
  // Without a path, a new folder is made under reports/. An earlier run is refused only once the
  // lock is held, since another process could write one until then.
  RunFolder(const std::optional<std::filesystem::path>& path, EarlierRun earlier,
            const std::string& remedy);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path dump_path() const { return path_ / "dumps"; }
  bool replaces_a_run() const { return earlier_ == EarlierRun::kReplace; }

  // The result has the cases that the folder's run finished, and `manifest` takes its starting
  // time. InputError names the difference if the folder holds another run.
  EarlierRows resume(Manifest& manifest, std::span<const std::string_view> case_ids) const;

  // draft() writes the new files beside those of an earlier run, which stays whole. publish() then
  // removes the earlier run's reports, and puts the new files in place.
  void draft(const Manifest& manifest, const EarlierRows& rows);
  void publish(const Catalogue& catalogue);
  void write_turns(std::span<const Record> records) const;

  // The file gets all of the rows or none, and they are on disk when this returns.
  void add(std::span<const Record> records);
  void write_manifest(const Manifest& manifest);

  // The reports must go whenever their verdict may no longer be the run's.
  void remove_reports() const;

 private:
  void draft_manifest(const Manifest& manifest);
  void remove_dumps(const Catalogue& catalogue) const;
  void remove_files_of_manifest() const;

  std::filesystem::path path_;
  EarlierRun earlier_;
  FileDescriptor lock_;
  std::optional<OutputFile> results_;
  std::optional<OutputFile> manifest_;
  Manifest successor_;
  size_t user_columns_ = 0;
};

}  // namespace opgauge
