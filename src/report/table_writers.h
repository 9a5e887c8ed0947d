#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.h"
#include "model/comparison_table.h"

// Runs and comparisons share one table writer for each format. terminal_table.h and html/page.h
// have the other two.
namespace opgauge {

// Only a comparison has the last format.
enum class Format { kTable, kCsv, kJson, kJsonLines, kMarkdown, kHtml };
inline constexpr EnumNames<Format, 5> kRunFormatNames{
    "format", {"table", "csv", "json", "jsonl", "markdown"}};
inline constexpr EnumNames<Format, 6> kComparisonFormatNames{
    "format", {"table", "csv", "json", "jsonl", "markdown", "html"}};

RowCells headings_of(const std::vector<TableColumn>& columns);

// A DataWriter gives a table as CSV, a JSON array or JSON Lines. It works row by row, so that a run
// can be printed as it goes.
class DataWriter {
 public:
  // The JSON of a run has spaces, and spells numbers as its cells do. The JSON of a comparison has
  // no spaces, and spells 1e+06 as 1000000.0.
  enum class JsonStyle { kSpaced, kCompact };

  DataWriter(Format format, std::vector<TableColumn> columns, JsonStyle style = JsonStyle::kSpaced)
      : format_(format), columns_(std::move(columns)), style_(style) {}

  std::string opening() const;
  std::string row(const RowCells& cells);
  std::string closing() const;

 private:
  Format format_;
  std::vector<TableColumn> columns_;
  JsonStyle style_;
  bool has_rows_ = false;
};

std::string markdown_table(const std::vector<TableColumn>& columns,
                           const std::vector<RowCells>& rows);

// Words and numbers stay prose. Anything else becomes code, since a renderer might interpret it.
std::string markdown_text(const std::string& text, bool in_table = false);

// The text has three significant digits or more, and no exponent at ordinary sizes.
std::string short_number(std::optional<double> value, std::string_view unit = "");

}  // namespace opgauge
