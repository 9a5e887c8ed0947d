#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/outcome.h"
#include "formats/encoding.h"

// A history keeps a few figures of each row, since a year of whole rows would fill the memory.
namespace opgauge {

struct HistoryRun {
  std::string name;
  std::string started;
  std::string tags;
};

// A SeriesPoint is one case in one run. A time that was not measured is 0.
struct SeriesPoint {
  size_t run;
  Verdict verdict;
  bool may_have_skipped_work;
  // Errors on the same inputs have the same hash here.
  uint64_t inputs;
  ErrorFigures errors;
  double median_us;
  double prepare_us;
  // The rounds give this standard error to the logarithm of the median.
  double uncertainty;
  // Only a row that failed or was skipped keeps its reason.
  std::string reason;
};

// A Series follows one case through the runs of one backend on one kind of machine.
struct Series {
  std::string case_id;
  size_t machine;
  std::vector<SeriesPoint> points{};
};

struct History {
  // The oldest run comes first, and so does the oldest point of a series.
  std::vector<HistoryRun> runs;
  // The text reads "cpu on opgauge-cpu: AMD EPYC (AVX2), 2 cores, 2 threads".
  std::vector<std::string> machines;
  std::vector<std::set<size_t>> runs_of_machines;
  std::vector<Series> series;
  std::vector<std::string> warnings;
};

// With filters, only the cases that match one are kept. Among several runs, one that is damaged is
// left out with a warning. A path that does not exist throws InputError.
History read_history(const std::vector<std::string>& paths, const std::vector<std::string>& filters,
                     const Encoding& encoding);

}  // namespace opgauge
