#pragma once

#include <span>

#include "report/view.h"
#include "store/record.h"

namespace opgauge {

// A RunTable is the excerpt of a run's rows that people read. Failures come first.
class RunTable {
 public:
  RunTable(TableView view, RowOrder order) : view_(std::move(view)), order_(std::move(order)) {}

  // Each record has a key if the rows are to be sorted.
  void add_case(std::span<const Record> records, const std::vector<RowCells>& sort_keys);

  // Two or three backends stand side by side, if they fit and the rows are not sorted.
  std::string for_terminal(bool names_backends, bool is_coloured) const;
  ComparisonTable for_markdown(bool names_backends) const;

 private:
  struct TableRow {
    size_t case_number;
    Verdict worst_of_case;
    bool is_case_timed;
    RowCells sort_key;
    RowCells cells;
  };
  std::vector<const TableRow*> rows_to_show(bool keeps_all_but_passes) const;
  bool fits_side_by_side() const;
  std::vector<RowCells> side_by_side(const std::vector<const TableRow*>& rows) const;

  TableView view_;
  RowOrder order_;
  std::vector<std::string> backends_;
  std::vector<TableRow> rows_;
  size_t cases_ = 0;
  size_t untimed_cases_ = 0;
};

}  // namespace opgauge
