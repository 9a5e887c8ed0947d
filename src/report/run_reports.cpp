#include "report/run_reports.h"

#include "store/stored_run.h"

namespace opgauge {

std::vector<std::unique_ptr<RunReport>> draft_reports(const std::filesystem::path& folder,
                                                      bool names_backends) {
  OutputFile benchmarks = OutputFile::draft(folder / kBenchmarkFile);
  std::vector<std::unique_ptr<RunReport>> reports;
  reports.push_back(make_junit_report(OutputFile::draft(folder / kJunitFile)));
  reports.push_back(make_benchmark_report(std::move(benchmarks), names_backends));
  reports.push_back(make_run_page(OutputFile::draft(folder / kPageFile)));
  return reports;
}

}  // namespace opgauge
