#include "store/run_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/log.h"
#include "base/text.h"
#include "formats/json.h"
#include "formats/text_file.h"
#include "report/sheet_output.h"
#include "store/dumps.h"
#include "store/stored_run.h"

namespace opgauge {
namespace {

// Null if there is none.
const char* first_run_file_in(const std::filesystem::path& folder) {
  for (const char* name : {kResultsFile, kManifestFile, kBenchmarkFile, kJunitFile, kPageFile}) {
    if (is_present(folder / name)) return name;
  }
  return nullptr;
}

Json left_unfinished(Json manifest, const std::string& status) {
  manifest["status"] = status;
  manifest["passed"] = false;
  if (status == "running") manifest["finished"] = nullptr;
  return manifest;
}

}  // namespace

bool holds_a_run(const std::filesystem::path& folder) {
  return first_run_file_in(folder) != nullptr;
}

void refuse_a_run_in(const std::filesystem::path& folder, const std::string& remedy) {
  const char* name = first_run_file_in(folder);
  if (name == nullptr) return;
  throw InputError({"--out"},
                   fmt::format("{} already holds a run ({}); name another folder, or add {}",
                               printable(folder.string()), name, remedy));
}

RunFiles::RunFiles(std::filesystem::path folder) : folder_(std::move(folder)) {
  make_folder(folder_);
  lock_ = lock_folder(folder_);
}

OutputFile RunFiles::draft_manifest(const Json& manifest) const {
  OutputFile file = OutputFile::draft(folder_ / kManifestFile);
  file.write(manifest.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  return file;
}

void RunFiles::start(const Json& manifest, std::span<const Record> records, Outdated outdated,
                     UserAdditions additions) {
  results_.emplace(OutputFile::draft(folder_ / kResultsFile), Format::kCsv,
                   RecordWriter::Columns::kAll, std::move(additions));
  derived_.emplace(folder_, manifest["backends"].size() > 1);
  // In pieces, since the rows of a merged run can be millions.
  constexpr size_t kMostAtOnce = 1024;
  for (size_t done = 0; done < records.size(); done += kMostAtOnce) {
    add(records.subspan(done, std::min(kMostAtOnce, records.size() - done)));
  }
  OutputFile running = draft_manifest(left_unfinished(manifest, "running"));
  remove_derived_files(folder_);
  if (outdated.sheets) remove_sheets(folder_);
  if (outdated.rows) {
    remove_dumps(folder_);
    // The old rows must never stand beside the new run.json, where --resume would adopt them.
    remove_file(folder_ / kResultsFile);
  }
  running.publish();
  results_->file().publish();
}

void RunFiles::add(std::span<const Record> records) {
  results_.value().write(records);
  for (const Record& record : records) derived_.value().add(record);
}

void RunFiles::finish(const Json& manifest, const Summary& summary) {
  has_tried_to_finish_ = true;
  derived_.value().finish(manifest, summary);
  draft_manifest(manifest).publish();
}

void RunFiles::abandon(const Json& manifest, const std::string& status, const Summary& summary) {
  const Json unfinished = left_unfinished(manifest, status);
  try {
    if (has_tried_to_finish_) remove_derived_files(folder_);
    draft_manifest(unfinished).publish();
    if (!has_tried_to_finish_) derived_.value().finish(unfinished, summary);
  } catch (const UnusableError& error) {
    log_warning(error.what());
  }
}

void rebuild_reports(const std::filesystem::path& folder, const Encoding& encoding) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(folder, ignored)) {
    throw InputError({source_name(folder)},
                     "this is not a folder; name one that holds results.csv");
  }
  const FileDescriptor lock = lock_folder(folder);
  StoredRun run = read_run(folder, encoding);
  recover_cpu(run.manifest, folder / kBenchmarkFile);
  const auto is_of_another_backend = [&](const Record& record) {
    return record["backend"] != run.records.front()["backend"];
  };
  DerivedFiles derived(folder, std::ranges::any_of(run.records, is_of_another_backend));
  Summary summary;
  for (const Record& record : run.records) {
    derived.add(record);
    summary.add(record);
  }
  derived.finish(run.manifest, summary);
  log_info("reports: " + printable(folder.string()));
}

}  // namespace opgauge
