#include "store/run_folder.h"

#include <fmt/format.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "formats/csv.h"
#include "store/host.h"
#include "store/kept_build.h"
#include "store/latest.h"
#include "store/same_run.h"

namespace opgauge {
namespace {

const char* first_run_file_in(const std::filesystem::path& folder) {
  for (const char* name : {kResultsFile, kManifestFile, kBenchmarkFile, kJunitFile, kPageFile}) {
    if (is_present(folder / name)) return name;
  }
  return nullptr;
}

Manifest read_manifest_to_resume(const std::string& file, const Manifest& now) {
  const auto refusal = [](const std::string& cause) {
    return ParseError("cannot resume: " + cause +
                      "; use another folder, or --force to start again");
  };
  try {
    Manifest earlier = parse_manifest(read_text_file(file, SIZE_MAX));
    if (const auto difference = first_difference(earlier, as_stored(now), SameRunFor::kResume))
      throw refusal(difference->aspect);
    const std::array<StoredRun, 2> runs = {{{file, earlier, {}}, {file, now, {}}}};
    if (const auto change = changed_sources(runs)) throw refusal(*change);
    return earlier;
  } catch (const ForeignManifest&) {
    throw refusal("this is not a run.json that this version writes");
  }
}

std::vector<Record> read_whole_rows(const std::string& file, UserAdditions* additions = nullptr) {
  return parse_records(read_text_file(file, SIZE_MAX), source_name(file), CutRow::kDrop, additions);
}

RowCells column_names() {
  RowCells names;
  for (const Column& column : columns()) names.emplace_back(column.name);
  return names;
}

}  // namespace

std::filesystem::path make_dated_folder(const std::string& prefix) {
  const std::string stem = fmt::format("{}/{}{}", kReportsFolder, prefix, utc_now("%Y%m%d-%H%M%S"));
  std::filesystem::path path = stem;
  for (int copy = 2; !make_folder(path); ++copy) path = stem + "-" + std::to_string(copy);
  return path;
}

bool holds_a_run(const std::filesystem::path& folder) {
  return first_run_file_in(folder) != nullptr;
}

void require_no_run_in(const std::filesystem::path& folder, const std::string& remedy) {
  const char* name = first_run_file_in(folder);
  if (name == nullptr) return;
  throw InputError({"--out"},
                   fmt::format("{} already holds a run ({}); name another folder, or add {}",
                               printable(folder.string()), name, remedy));
}

void require_no_file(const std::filesystem::path& file) {
  if (!is_present(file)) return;
  throw InputError({"--out"}, printable(file.string()) +
                                  " exists; name another folder, or add --force to overwrite it");
}

RunFolder::RunFolder(const std::optional<std::filesystem::path>& path, EarlierRun earlier,
                     const std::string& remedy)
    : path_(path ? *path : make_dated_folder()), earlier_(earlier) {
  make_folder(path_);
  lock_ = lock_folder(path_);
  if (earlier == EarlierRun::kRefuse) require_no_run_in(path_, remedy);
}

EarlierRows RunFolder::resume(Manifest& manifest,
                              std::span<const std::string_view> case_ids) const {
  const std::string json = path_ / kManifestFile;
  if (!is_present(json)) {
    require_no_run_in(path_, "--force in place of --resume, which needs run.json");
    return {};
  }
  const Manifest earlier =
      parse_at({source_name(json)}, [&] { return read_manifest_to_resume(json, manifest); });
  if (!earlier.started.empty()) manifest.started = earlier.started;
  manifest.tags.insert(earlier.tags.begin(), earlier.tags.end());
  for (size_t i = 0; i < manifest.backends.size(); ++i)
    manifest.backends[i].libraries = earlier.backends.at(i).libraries;
  const std::string results = path_ / kResultsFile;
  if (!is_present(results)) return {};
  EarlierRows rows;
  std::vector<Record>& records = rows.records = read_whole_rows(results, &rows.additions);
  const size_t rows_per_case = manifest.backends.size();
  while (records.size() % rows_per_case != 0) records.pop_back();
  for (size_t i = 0; i < records.size(); ++i) {
    if (i / rows_per_case >= case_ids.size() ||
        records[i]["case_id"] != case_ids[i / rows_per_case] ||
        records[i]["backend"] != manifest.backends[i % rows_per_case].name) {
      throw InputError({source_name(results), static_cast<int>(i + 2)},
                       "cannot resume: this is not the row that the run has here");
    }
  }
  // A run with no rows was refused at its start, and its requirements have just been checked again.
  if (!records.empty()) rows.unmet_requirements = earlier.unmet_requirements;
  return rows;
}

void RunFolder::draft(const Manifest& manifest, const EarlierRows& rows) {
  // The rows are written in blocks, since a merged run can have millions.
  constexpr size_t kBlockBytes = 1 << 18;
  const UserAdditions& additions = rows.additions;
  successor_ = manifest;
  user_columns_ = additions.headings.size();
  results_.emplace(OutputFile::draft(path_ / kResultsFile));
  std::string text = additions.remarks + format_csv_row(column_names(), additions.headings);
  for (size_t i = 0; i < rows.records.size(); ++i) {
    text += format_csv_row(rows.records[i].cells(),
                           user_columns_ > 0 ? additions.cells[i] : RowCells());
    if (text.size() > kBlockBytes) results_->write(std::exchange(text, ""));
  }
  results_->write(text);
  draft_manifest(manifest);
}

void RunFolder::publish(const Catalogue& catalogue) {
  remove_reports();
  if (replaces_a_run()) {
    remove_dumps(catalogue);
    remove_files_of_manifest();
    // The old rows must never stand beside the new run.json, where --resume would adopt them.
    remove_file(path_ / kResultsFile);
  }
  manifest_.value().publish();
  results_.value().publish();
  link_as_latest(path_);
}

void RunFolder::write_turns(std::span<const Record> records) const {
  OutputFile file = OutputFile::draft(path_ / kTurnsFile);
  std::string text = format_csv_row(column_names());
  for (const Record& record : records) text += format_csv_row(record.cells());
  file.write(text);
  file.publish();
}

void RunFolder::add(std::span<const Record> records) {
  std::string text;
  for (const Record& record : records)
    text += format_csv_row(record.cells(), RowCells(user_columns_));
  results_.value().write(text);
}

void RunFolder::draft_manifest(const Manifest& manifest) {
  // A failed draft has the same temporary name, so it must be gone before the next one is opened.
  manifest_.reset();
  manifest_.emplace(OutputFile::draft(path_ / kManifestFile)).write(format_manifest(manifest));
}

void RunFolder::write_manifest(const Manifest& manifest) {
  draft_manifest(manifest);
  manifest_->publish();
}

void RunFolder::remove_reports() const {
  for (const char* name : {kBenchmarkFile, kJunitFile, kPageFile}) remove_file(path_ / name);
}

void RunFolder::remove_files_of_manifest() const {
  const std::string json = path_ / kManifestFile;
  Manifest earlier;
  try {
    earlier = parse_at({json}, [&] { return parse_manifest(read_text_file(json, SIZE_MAX)); });
  } catch (const InputError&) {
    // The file is missing, or too damaged to say which files are ours.
    return;
  }
  remove_kept_libraries(earlier, path_, successor_);
  if (earlier.baseline) remove_file(path_ / kTurnsFile);
}

// Only the dumps that results.csv names are removed. Any other file may be the user's.
void RunFolder::remove_dumps(const Catalogue& catalogue) const {
  const std::filesystem::path dumps = dump_path();
  if (!is_present(dumps)) return;
  std::vector<Record> records;
  try {
    records = read_whole_rows(path_ / kResultsFile);
  } catch (const InputError&) {
    // The file is too damaged to say which dumps are ours.
    return;
  }
  for (const Record& record : records) {
    // The run may have been moved, and a merged run names its shards' dumps.
    const std::filesystem::path name = std::filesystem::path(record["dump"]).filename();
    const Op* op = catalogue.find(record["op"]);
    std::error_code ignored;
    if (name.empty() || name == "." || name == ".." || op == nullptr ||
        !std::filesystem::is_directory(std::filesystem::symlink_status(dumps / name, ignored))) {
      continue;
    }
    for (const Argument& argument : op->arguments) {
      for (const std::string stem : {"input", "result", "golden"}) {
        if (stem == "input" ? argument.is_read() : argument.is_written())
          remove_file(dumps / name / dump_file(*op, argument, stem));
      }
    }
    remove_file(dumps / name / kDumpConfig);
    if (rmdir((dumps / name).c_str()) == 0) rmdir(dumps.c_str());
  }
}

}  // namespace opgauge
