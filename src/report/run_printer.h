#pragma once

#include <span>

#include "base/output_file.h"
#include "report/causes.h"
#include "report/run_summary.h"
#include "report/run_table.h"

namespace opgauge {

// The result describes the columns of results.csv, or only those that describe a case.
std::vector<TableColumn> record_columns(bool case_only = false);

// A view may also name the columns `run`, `time`, `tags` and `tag.KEY`, which come from run.json.
std::vector<TableColumn> viewable_columns(const TableView& view);

// This throws InputError if the view names an unknown column.
void require_known_columns(const TableView& view);

// A RunPrinter puts the rows of runs on standard output. Unsorted CSV and JSON are printed as they
// come. An excerpt is printed at the end.
class RunPrinter {
 public:
  explicit RunPrinter(const TableView& view);

  bool prints_as_it_goes() const { return !view_.is_an_excerpt() && writer_.streams(); }

  // This must come before the rows of each run.
  void start_run(const std::string& name, const Manifest& manifest, bool names_backends);
  void add_case(std::span<const Record> records);

  // An excerpt needs its ending. Beside any other output, an ending goes to standard error.
  void finish(const std::optional<RunEnding>& ending);
  // An error after finish() gets a new last line, on the stream that had the verdict.
  void retract(const std::string& why);

 private:
  RowCells viewable_cells(const Record& record) const;
  std::string closing_text(const RunEnding& ending, size_t width, bool is_coloured) const;

  TableView view_;
  std::vector<TableColumn> columns_;
  ViewWriter writer_;
  RowOrder order_;
  OutputFile output_ = OutputFile::standard_output();
  bool names_backends_ = false;
  RowCells cells_of_run_;
  RunTable table_{view_, order_};
  FailureGroups failures_;
  ReasonCounts reasons_;
};

}  // namespace opgauge
