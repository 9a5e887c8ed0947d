#include "run/outputs.h"

#include <fmt/format.h>

#include "analysis/compare.h"
#include "analysis/excuses.h"
#include "base/files.h"
#include "base/log.h"
#include "base/text.h"
#include "report/run_summary.h"
#include "run/commands.h"
#include "store/host.h"

namespace opgauge {
namespace {

// The comparison's files must give the verdict of the whole run.
ComparisonTable with_faults_of(const Manifest& manifest, const Summary& summary,
                               ComparisonTable table) {
  for (const RunFault& fault : find_faults(manifest, summary)) {
    const bool is_explained =
        fault.kind == RunFault::Kind::kRegression || fault.kind == RunFault::Kind::kFailedCases;
    if (!is_explained || table.passed == true) table.summary.push_back(fault.message);
  }
  table.passed = manifest.passed;
  return table;
}

}  // namespace

Outputs::Outputs(Manifest manifest, const Catalogue& catalogue, std::optional<RunFolder> folder,
                 EarlierRows earlier)
    : manifest_(std::move(manifest)),
      folder_(std::move(folder)),
      earlier_(std::move(earlier)),
      resumed_cases_(
          std::min(manifest_.cases, earlier_.records.size() / manifest_.backends.size())),
      gate_(manifest_.gate) {
  for (KnownFailure& known : manifest_.known_failures) known.failed = known.passed = 0;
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
  folder_->publish(catalogue);
}

void Outputs::start_printing(const TableView& view) {
  const size_t rows_per_case = manifest_.backends.size();
  printer_.emplace(view).start_run(folder_ ? folder_->path().string() : "", manifest_,
                                   rows_per_case > 1);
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

StoredRun Outputs::take_run() {
  return {folder_ ? folder_->path() : "this run", manifest_with(kComplete), std::move(kept_rows_)};
}

void Outputs::add_comparison(const Comparison& comparison, const StoredRun& base,
                             const StoredRun& now) {
  if (folder_) folder_->write_turns(now.turns);
  manifest_.baseline.value().turns = now.turns.size();
  ComparisonTable& table = against_baseline_.emplace(
      make_table(comparison, manifest_.gate.rules, manifest_.backends.size() > 1));
  describe_runs(table, {&base, 1}, now);
  const std::string title = "against " + base.name();
  for (const std::string& error : comparison.errors)
    manifest_.baseline.value().regressions.push_back(fmt::format("{}: {}", title, error));
  baseline_text_ = fmt::format("{}: {}\n{}", title, join(comparison.summary, "\n  "),
                               comparison.regressions_text());
  for (const std::string& warning : comparison.warnings) log_warning(warning);
}

// The files come last, since they may say that the run passed only if nothing else can go wrong.
bool Outputs::finish() {
  const std::string gate_text = gate_.conclude(manifest_) + baseline_text_;
  const Manifest manifest = manifest_with(kComplete);
  print(manifest, gate_text);
  if (folder_) {
    finish_reports(manifest);
    if (against_baseline_)
      write_comparison(with_faults_of(manifest, summary_, *against_baseline_),
                       folder_->path() / kCompareStem);
    folder_->write_manifest(manifest);
  }
  return manifest.passed;
}

void Outputs::salvage(const std::string& status, bool prints) {
  const Manifest manifest = manifest_with(status);
  try {
    if (has_tried_reports_) folder_.value().remove_reports();
    if (has_tried_reports_ && against_baseline_) remove_comparisons(folder_.value().path());
    if (folder_) folder_->write_manifest(manifest);
    if (folder_ && !has_tried_reports_) finish_reports(manifest);
  } catch (const UnusableError& error) {
    log_warning(error.what());
  }
  try {
    // The last verdict on the screen must agree with the exit code.
    if (prints && has_printed_) printer_.value().retract("the reports could not be written");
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
    count_known_failures(record, manifest_);
    if (manifest_.baseline && manifest_.merged_from.empty()) kept_rows_.push_back(record);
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
  for (const std::string& warning : stale_known_failures(manifest)) log_warning(warning);
  RunEnding ending = ending_of(manifest, summary_);
  ending.summary += gate_text;
  if (folder_) ending.faults += "reports: " + printable(folder_->path().string()) + "\n";
  printer_.value().finish(ending);
  // Without the summary, nothing else would explain the exit code.
  if (!is_info_silenced()) return;
  for (const RunFault& fault : find_faults(manifest, summary_)) log_error(fault.message);
}

}  // namespace opgauge
