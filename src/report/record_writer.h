#pragma once

#include "base/names.h"
#include "base/output_file.h"
#include "report/columns.h"

namespace opgauge {

enum class Format { kTable, kCsv, kJson };
inline constexpr EnumNames<Format, 3> kFormatNames{"format", {"table", "csv", "json"}};

// Writes records as CSV or as a JSON array, each as soon as it is given.
class RecordWriter {
 public:
  RecordWriter(OutputFile file, Format format) : file_(std::move(file)), format_(format) {}

  void write(const Record& record);
  void finish();

 private:
  OutputFile file_;
  Format format_;
  bool is_empty_ = true;
};

}  // namespace opgauge
