#pragma once

#include <filesystem>
#include <optional>

#include "formats/encoding.h"
#include "report/derived_files.h"
#include "report/record_writer.h"

namespace opgauge {

// Whether any of a run's files is there.
bool holds_a_run(const std::filesystem::path& folder);

// Throws InputError if so. `remedy` names the flags that would help.
void refuse_a_run_in(const std::filesystem::path& folder, const std::string& remedy);

// Writes the files of one run, measured or merged. None of them says that the run passed until
// finish() has succeeded. Every `manifest` is as it would be for a complete run.
class RunFiles {
 public:
  // Locks the folder, which is made if need be. Only then can a look at what it holds be trusted.
  explicit RunFiles(std::filesystem::path folder);

  const std::filesystem::path& folder() const { return folder_; }

  // What goes of an earlier run in the folder, beside its reports.
  struct Outdated {
    bool rows;    // with their dumps
    bool sheets;  // what `compare` and `fleet` said of it
  };

  // Nothing of an earlier run is touched until the new files have been written beside it.
  void start(const nlohmann::ordered_json& manifest, std::span<const Record> records,
             Outdated outdated, UserAdditions additions = {});

  // The rows are on disk when this returns.
  void add(std::span<const Record> records);

  void finish(const nlohmann::ordered_json& manifest, const Summary& summary);

  // After an error, even one in finish(): records the status, as far as that can be done.
  void abandon(const nlohmann::ordered_json& manifest, const std::string& status,
               const Summary& summary);

 private:
  OutputFile draft_manifest(const nlohmann::ordered_json& manifest) const;

  std::filesystem::path folder_;
  FileDescriptor lock_;
  std::optional<RecordWriter> results_;
  std::optional<DerivedFiles> derived_;
  bool has_tried_to_finish_ = false;
};

// Makes benchmark.json, junit.xml and report.html again, from results.csv and run.json.
void rebuild_reports(const std::filesystem::path& folder, const Encoding& encoding);

}  // namespace opgauge
