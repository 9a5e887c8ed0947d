#pragma once

#include <optional>
#include <span>
#include <unordered_set>

#include "base/output_file.h"
#include "report/view.h"
#include "store/manifest.h"
#include "store/record.h"

namespace opgauge {

// The result describes the columns of results.csv, or only those that describe a case.
std::vector<TableColumn> record_columns(bool case_only = false);

// A view may also name the columns `run`, `time`, `tags` and `tag.KEY`, which come from run.json.
std::vector<TableColumn> viewable_columns(const TableView& view);

// This throws InputError if the view names an unknown column.
void require_known_columns(const TableView& view);

// A RunPrinter puts the rows of runs on standard output. Unsorted CSV and JSON are printed as they
// come. An excerpt is printed at the end, with the failures first and each case's backends
// together.
class RunPrinter {
 public:
  explicit RunPrinter(const TableView& view);

  bool prints_as_it_goes() const { return !view_.is_an_excerpt() && writer_.streams(); }

  // This must come before the rows of each run.
  void start_run(const std::string& name, const Manifest& manifest, bool names_backends);
  void add_case(std::span<const Record> records);

  // `summary` goes with an excerpt, and to standard error beside any other output.
  void finish(bool passed, const std::string& summary);

 private:
  struct TableRow {
    Verdict worst_of_case;
    Verdict verdict;
    bool is_plain_pass;
    RowCells sort_key;
    RowCells cells;
    std::string notes;
  };
  RowCells viewable_cells(const Record& record) const;
  std::vector<const TableRow*> rows_to_show() const;
  std::string table_text(bool coloured) const;
  std::string markdown(bool passed, const std::string& summary) const;

  TableView view_;
  std::vector<TableColumn> columns_;
  ViewWriter writer_;
  RowOrder order_;
  OutputFile output_ = OutputFile::standard_output();
  bool names_backends_ = false;
  RowCells cells_of_run_;
  std::vector<TableRow> rows_;
  // A reason that was seen before does not make a pass worth listing.
  std::unordered_set<std::string> reasons_;
};

}  // namespace opgauge
