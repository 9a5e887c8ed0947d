#pragma once

#include <optional>
#include <span>
#include <unordered_set>

#include "base/output_file.h"
#include "ops/catalogue.h"
#include "report/table_writers.h"
#include "store/summary.h"

namespace opgauge {

// The result describes the columns of results.csv, or only those that describe a case.
std::vector<TableColumn> record_columns(bool case_only = false);

// A RunPrinter puts the rows of a run on standard output. CSV and JSON are printed as they come.
// The table is printed at the end, with the failures first and each case's backends together.
class RunPrinter {
 public:
  RunPrinter(Format format, bool names_backends);

  bool prints_as_it_goes() const { return writer_.has_value(); }

  void add_case(std::span<const Record> records);

  // `closing` follows a table, and goes to standard error beside the other formats.
  void finish(const std::string& closing);

 private:
  struct TableRow {
    Verdict worst_of_case;
    Verdict verdict;
    bool is_plain_pass;
    RowCells cells;
    std::string notes;
  };
  std::string table_text(bool coloured) const;

  OutputFile output_ = OutputFile::standard_output();
  bool names_backends_;
  std::optional<DataWriter> writer_;
  std::vector<TableRow> rows_;
  // A reason that was seen before does not make a pass worth listing.
  std::unordered_set<std::string> reasons_;
};

// The text has a few lines for each backend, and then the unmet requirements and the regressions.
std::string summary_text(const Manifest& manifest, const Summary& summary,
                         const Catalogue& catalogue);

}  // namespace opgauge
