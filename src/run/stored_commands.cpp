// These commands work on stored runs, and load no library.
#include "base/files.h"
#include "base/log.h"
#include "base/text.h"
#include "model/case_patterns.h"
#include "report/run_summary.h"
#include "run/commands.h"
#include "store/kept_build.h"
#include "store/latest.h"
#include "store/shards.h"

namespace opgauge {
namespace {

RunEnding print_stored_run(const StoredRun& run, CasePatterns filters, RunPrinter& printer) {
  const Manifest manifest = run.manifest.value_or(Manifest{.status = kComplete, .passed = true});
  const Summary summary(run.records);
  printer.start_run(run.name(), manifest, summary.backends().size() > 1);
  for (const Record& record : run.records)
    filters.note(record.text("case_id"), record.text("case_name"));
  for (auto first = run.records.begin(); first != run.records.end();) {
    const auto last = std::find_if(first, run.records.end(), [&](const Record& record) {
      return record["case_id"] != (*first)["case_id"];
    });
    if (filters.is_empty() || filters.matches(first->text("case_id"), first->text("case_name")))
      printer.add_case({first, last});
    first = last;
  }
  if (manifest.status != kComplete) log_warning(faults_beyond_rows(run).front());
  for (const std::string& warning : stale_known_failures(manifest)) log_warning(warning);
  RunEnding ending = ending_of(manifest, summary);
  if (!run.manifest) ending.verdict += "; there is no run.json, so only the rows were judged";
  return ending;
}

}  // namespace

void show_runs(const std::vector<std::string>& paths, const std::vector<std::string>& filters,
               const Encoding& encoding, TableView view) {
  const std::vector<std::string> runs = without_latest(paths);
  // The rows of several runs must say which run they are from.
  if (runs.size() > 1 && view.columns.empty()) {
    view.columns = view.is_an_excerpt() ? RowCells{"run",       "verdict",   "case_id", "backend",
                                                   "bound_pct", "median_us", "tags"}
                                        : RowCells{"all", "run", "time", "tags"};
  }
  std::optional<RunPrinter> printer;
  std::optional<RunEnding> ending;
  for (const std::string& path : runs) {
    // A run that cannot be read must not leave a header behind.
    const StoredRun run = read_run(path, encoding);
    if (!printer) printer.emplace(view);
    ending = print_stored_run(run, CasePatterns(filters), *printer);
  }
  printer.value().finish(runs.size() > 1 ? std::nullopt : ending);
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
  const std::vector<std::filesystem::path> folders(paths.begin(), paths.end());
  StoredRun whole = join_shards(std::move(shards));
  whole.manifest.value().command = command;
  Outputs outputs(*whole.manifest, catalogue,
                  RunFolder(output.out, output.earlier, "--force to overwrite it"),
                  {std::move(whole.records)});
  try {
    keep_libraries(*whole.manifest, *output.out, folders);
    if (whole.manifest->baseline) outputs.folder().value().write_turns(whole.turns);
    outputs.start_printing(output.view);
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
