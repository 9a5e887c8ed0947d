#pragma once

#include <span>

#include "base/names.h"
#include "base/output_file.h"
#include "store/record.h"
#include "store/record_reader.h"

namespace opgauge {

enum class Format { kTable, kCsv, kJson };
inline constexpr EnumNames<Format, 3> kFormatNames{"format", {"table", "csv", "json"}};

// Writes records as CSV or as a JSON array, as soon as they are given. In CSV, a user's remarks go
// above the header, and a user's columns after ours.
class RecordWriter {
 public:
  enum class Columns { kAll, kCaseOnly };
  RecordWriter(OutputFile file, Format format, Columns which = Columns::kAll,
               UserAdditions additions = {});

  // In one write, so that a file holds all of them or none.
  void write(std::span<const Record> records);
  void finish();

  OutputFile& file() { return file_; }

 private:
  std::string csv_line(const Record& record) const;
  std::string json_object(const Record& record) const;

  OutputFile file_;
  Format format_;
  std::vector<size_t> shown_;
  UserAdditions additions_;
  size_t written_ = 0;
};

// A spreadsheet takes a cell that starts with one of =+-@ for a formula, unless it is a number.
// Such a cell gets a leading ', and no other is changed.
std::string spreadsheet_safe(const std::string& cell);

}  // namespace opgauge
