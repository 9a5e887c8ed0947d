#pragma once

#include <optional>

#include "report/record_writer.h"
#include "report/table.h"

namespace opgauge {

// The rows of a run on standard output: CSV and JSON as they come, a table at the end.
class Printer {
 public:
  Printer(Format format, bool names_backends);

  bool prints_as_it_goes() const { return writer_.has_value(); }

  void add_case(std::span<const Record> records);

  // `closing` follows a table, and goes to standard error beside the other formats.
  void finish(const std::string& closing);

 private:
  bool names_backends_;
  std::optional<RecordWriter> writer_;
  Table table_;
};

}  // namespace opgauge
