#include "run/outputs.h"

#include "base/files.h"
#include "base/log.h"
#include "base/text.h"
#include "run/commands.h"
#include "store/host.h"
#include "store/shards.h"

namespace opgauge {
namespace {

std::vector<std::unique_ptr<RunReport>> draft_reports(const std::filesystem::path& folder,
                                                      bool names_backends) {
  OutputFile benchmarks = OutputFile::draft(folder / kBenchmarkFile);
  std::vector<std::unique_ptr<RunReport>> reports;
  reports.push_back(make_junit_report(OutputFile::draft(folder / kJunitFile)));
  reports.push_back(make_benchmark_report(std::move(benchmarks), names_backends));
  reports.push_back(make_run_page(OutputFile::draft(folder / kPageFile)));
  return reports;
}

}  // namespace

Outputs::Outputs(Manifest manifest, const Catalogue& catalogue, std::optional<RunFolder> folder,
                 EarlierRows earlier)
    : manifest_(std::move(manifest)),
      catalogue_(catalogue),
      folder_(std::move(folder)),
      earlier_(std::move(earlier)),
      resumed_cases_(
          std::min(manifest_.cases, earlier_.records.size() / manifest_.backends.size())),
      gate_(manifest_.gate) {
  if (!folder_) return;
  const size_t rows_per_case = manifest_.backends.size();
  folder_->draft(manifest_with(kRunning), earlier_);
  reports_ = draft_reports(folder_->path(), rows_per_case > 1);
  add_to_reports(earlier_.records);
  for (size_t i = 0; i < resumed_cases_; ++i)
    gate_.add_case(std::span(earlier_.records).subspan(i * rows_per_case, rows_per_case));
  // What `compare` and `fleet` said of the folder's run no longer holds once its rows change.
  const bool adds_to_a_run = holds_a_run(folder_->path()) && resumed_cases_ < manifest_.cases;
  if (folder_->replaces_a_run() || adds_to_a_run) remove_comparisons(folder_->path());
  folder_->publish(catalogue_);
}

void Outputs::start_printing(Format format) {
  const size_t rows_per_case = manifest_.backends.size();
  printer_.emplace(format, rows_per_case > 1);
  const std::vector<Record> rows = std::exchange(earlier_.records, {});
  for (size_t i = 0; i < rows.size(); i += rows_per_case)
    printer_->add_case(std::span(rows).subspan(i, std::min(rows_per_case, rows.size() - i)));
}

void Outputs::add_case(std::span<const Record> records) {
  gate_.add_case(records);
  add_rows(records);
}

void Outputs::add_rows(std::span<const Record> records) {
  if (folder_) folder_->add(records);
  add_to_reports(records);
  printer_.value().add_case(records);
}

// The files come last, since they may say that the run passed only if nothing else can go wrong.
bool Outputs::finish() {
  const std::string gate_text = gate_.conclude(manifest_);
  const Manifest manifest = manifest_with(kComplete);
  print(manifest, gate_text);
  if (folder_) {
    finish_reports(manifest);
    folder_->write_manifest(manifest);
  }
  return manifest.passed;
}

void Outputs::salvage(const std::string& status, bool prints) {
  const Manifest manifest = manifest_with(status);
  try {
    if (has_tried_reports_) folder_.value().remove_reports();
    if (folder_) folder_->write_manifest(manifest);
    if (folder_ && !has_tried_reports_) finish_reports(manifest);
  } catch (const UnusableError& error) {
    log_warning(error.what());
  }
  try {
    if (prints && !has_printed_) print(manifest, "");
  } catch (const UnusableError&) {
    // The caller is about to report the first error, which this one repeats or follows.
    return;
  }
}

Manifest Outputs::manifest_with(const std::string& status) const {
  Manifest manifest = manifest_;
  manifest.status = status;
  for (const std::string& message : earlier_.unmet_requirements) {
    if (std::ranges::count(manifest.unmet_requirements, message) == 0)
      manifest.unmet_requirements.push_back(message);
  }
  // A merged run keeps its shards' times and counts, since a soak counts passes that get no row.
  if (manifest.merged_from.empty()) {
    manifest.finished = utc_now();
    for (Manifest::Backend& backend : manifest.backends)
      backend.verdicts = summary_.totals_of(backend.name).verdicts;
  }
  if (status == kRunning) manifest.finished.reset();
  // A manifest that says "failed" is itself a fault, so the run is presumed to pass first.
  manifest.passed = true;
  manifest.passed = find_faults(manifest, summary_).empty();
  return manifest;
}

void Outputs::add_to_reports(std::span<const Record> records) {
  for (const Record& record : records) {
    summary_.add(record);
    for (const auto& report : reports_) report->add(record);
  }
}

void Outputs::finish_reports(const Manifest& manifest) {
  has_tried_reports_ = true;
  // `opgauge report` must be able to make the same bytes from run.json.
  const std::optional<Manifest> stored = as_stored(manifest);
  for (const auto& report : reports_) report->finish(stored, summary_);
}

void Outputs::print(const Manifest& manifest, const std::string& gate_text) {
  has_printed_ = true;
  std::string closing = gate_text + summary_text(manifest, summary_, catalogue_);
  if (manifest.status != kComplete)
    closing += "the run was " + manifest.status + " before its end\n";
  if (folder_) closing += "reports: " + printable(folder_->path().string()) + "\n";
  printer_.value().finish(closing);
}

bool merge_shards(const std::vector<std::string>& paths, const Encoding& encoding,
                  const OutputOptions& output, const std::vector<std::string>& command,
                  const Catalogue& catalogue) {
  std::vector<StoredRun> shards = read_shards(paths, encoding);
  for (const StoredRun& shard : shards) {
    std::error_code ignored;
    if (!std::filesystem::equivalent(shard.path, output.out.value(), ignored)) continue;
    throw InputError({"--out"}, shard.name() + " is one of the shards; name another folder");
  }
  StoredRun whole = join_shards(std::move(shards));
  whole.manifest.value().command = command;
  Outputs outputs(*whole.manifest, catalogue,
                  RunFolder(output.out, output.earlier, "--force to overwrite it"),
                  {std::move(whole.records)});
  try {
    outputs.start_printing(output.format);
    return outputs.finish();
  } catch (const std::exception&) {
    outputs.salvage("aborted", false);
    throw;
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
  recover_cpu(run);
  const Summary summary(run.records);
  for (const auto& report : draft_reports(folder, summary.backends().size() > 1)) {
    for (const Record& record : run.records) report->add(record);
    report->finish(run.manifest, summary);
  }
  log_info("reports: " + printable(folder.string()));
}

}  // namespace opgauge
