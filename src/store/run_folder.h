#pragma once

#include <filesystem>
#include <optional>

#include "store/dumps.h"
#include "store/manifest.h"
#include "store/run_files.h"
#include "store/stored_run.h"

namespace opgauge {

// What becomes of a run that is in the folder already.
enum class EarlierRun { kRefuse, kReplace, kResume };

// Throws InputError if the folder holds a run.
void require_no_run_in(const std::filesystem::path& folder);

// The folder of a run that is being measured. Each case's rows are on disk as soon as it ends.
class RunFolder {
 public:
  // Without a path, a new folder under reports/. Throws InputError for an earlier run that is to be
  // refused, or that is to be resumed and is another run.
  RunFolder(const std::optional<std::filesystem::path>& path, Manifest manifest,
            EarlierRun earlier);

  const std::filesystem::path& path() const { return files_.folder(); }

  std::filesystem::path dump_path() const { return path() / kDumpFolder; }

  // The rows that were kept, one for each backend and finished case. Only the first call has them.
  std::vector<Record> take_earlier_records() { return std::move(earlier_); }

  // Adds what failed the resumed run as a whole, since the cases that showed it do not run again.
  void add_earlier_unmet_requirements(Summary& summary) const;

  void add_case(std::span<const Record> records) { files_.add(records); }
  void finish(const Summary& summary);
  void abandon(const std::string& status, const Summary& summary);

 private:
  UserAdditions read_earlier_run();

  RunFiles files_;
  Manifest manifest_;
  std::vector<Record> earlier_;
  std::vector<std::string> earlier_unmet_;
};

}  // namespace opgauge
