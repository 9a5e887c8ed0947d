#pragma once

#include <memory>
#include <optional>

#include "base/output_file.h"
#include "store/summary.h"

namespace opgauge {

// A run report is a file that says nothing beyond results.csv and run.json. It takes the rows one
// by one, and appears under its name only when finish() has made it whole.
class RunReport {
 public:
  virtual ~RunReport() = default;
  virtual void add(const Record& record) = 0;
  virtual void finish(const std::optional<Manifest>& manifest, const Summary& summary) = 0;
};

// JUnit XML gets a suite for each backend, with a test for each row. One more suite stands for the
// run as a whole, so that the file is red exactly when the run failed.
std::unique_ptr<RunReport> make_junit_report(OutputFile file);

// Google Benchmark's JSON gets a repetition for each round, timed at the round's median. With
// `names_backends`, each name starts with its backend's label.
std::unique_ptr<RunReport> make_benchmark_report(OutputFile file, bool names_backends);

// The page writes its rows as they come, so its memory does not grow with the run.
std::unique_ptr<RunReport> make_run_page(OutputFile file);

// This starts all three reports of a run folder.
std::vector<std::unique_ptr<RunReport>> draft_reports(const std::filesystem::path& folder,
                                                      bool names_backends);

}  // namespace opgauge
