#pragma once

#include <optional>

#include "analysis/build_gate.h"
#include "report/run_printer.h"
#include "report/run_reports.h"
#include "store/run_folder.h"

namespace opgauge {

struct OutputOptions {
  // The value is a folder, or "none". Without a value, a run makes a new folder.
  std::optional<std::string> out;
  EarlierRun earlier = EarlierRun::kRefuse;
  TableView view{};

  bool has_folder() const { return out != "none"; }
};

// Outputs takes the rows of a run, measured or merged, to its folder, its reports, its gate and
// standard output. No file says that the run passed until finish() has succeeded.
class Outputs {
 public:
  // The folder's files start with the `earlier` rows.
  Outputs(Manifest manifest, const Catalogue& catalogue, std::optional<RunFolder> folder,
          EarlierRows earlier);

  // This must be called once, before any row is added. It prints the earlier rows.
  void start_printing(const TableView& view);

  Manifest& manifest() { return manifest_; }
  const Summary& summary() const { return summary_; }
  const std::optional<RunFolder>& folder() const { return folder_; }
  bool prints_as_it_goes() const { return printer_.value().prints_as_it_goes(); }

  // An earlier run has finished this many cases of the plan.
  size_t resumed_cases() const { return resumed_cases_; }

  // A case has one record for each backend.
  void add_case(std::span<const Record> records);
  // The gate does not see these rows, which are the failures of a soak.
  void add_rows(std::span<const Record> records);
  void count_without_row(const Record& record) { summary_.add_without_row(record); }
  void add_unmet_requirement(const std::string& message) {
    manifest_.unmet_requirements.push_back(message);
  }

  // Only a run with a baseline keeps its rows, until they are taken for the comparison.
  StoredRun take_run();
  // `now` is the run that was taken.
  void add_comparison(const Comparison& comparison, const StoredRun& base, const StoredRun& now);

  // The result says whether the run passed. If this throws, salvage() must follow.
  bool finish();

  // After an error, what has been measured is kept and shown, as far as that can be done.
  void salvage(const std::string& status, bool prints);

 private:
  Manifest manifest_with(const std::string& status) const;
  void add_to_reports(std::span<const Record> records);
  void finish_reports(const Manifest& manifest);
  void print(const Manifest& manifest, const std::string& gate_text);

  Manifest manifest_;
  std::optional<RunFolder> folder_;
  EarlierRows earlier_;
  size_t resumed_cases_;
  BuildGate gate_;
  Summary summary_;
  std::vector<std::unique_ptr<RunReport>> reports_;
  std::optional<RunPrinter> printer_;
  std::vector<Record> kept_rows_;
  std::optional<ComparisonTable> against_baseline_;
  std::string baseline_text_;
  bool has_printed_ = false;
  bool has_tried_reports_ = false;
};

}  // namespace opgauge
