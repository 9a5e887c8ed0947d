#include "base/csv.h"

#include <csv.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"

namespace opgauge {
namespace {

class CsvParser {
 public:
  explicit CsvParser(char delimiter) {
    csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser_, delimiter);
  }
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;
  ~CsvParser() { csv_free(&parser_); }

  // Line by line, since libcsv does not count lines.
  std::vector<CsvRow> parse(std::string_view text, const std::string& source) && {
    for (int number = 1; !text.empty(); ++number) {
      const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
      text.remove_prefix(line.size());
      if (between_rows_ && trim(line).starts_with('#')) continue;
      if (between_rows_) row_.line = number;
      between_rows_ = false;
      if (csv_parse(&parser_, line.data(), line.size(), on_cell, on_row, this) != line.size()) {
        throw InputError({source, number}, "a quotation mark stands inside a cell");
      }
    }
    if (csv_fini(&parser_, on_cell, on_row, this) != 0) {
      throw InputError({source, row_.line}, "a quoted cell is never closed");
    }
    return std::move(rows_);
  }

 private:
  static void on_cell(void* bytes, size_t size, void* self) {
    const std::string_view cell(static_cast<const char*>(bytes), size);
    static_cast<CsvParser*>(self)->row_.cells.emplace_back(trim(cell));
  }

  static void on_row(int /*terminator*/, void* self) {
    auto& parser = *static_cast<CsvParser*>(self);
    std::vector<std::string>& cells = parser.row_.cells;
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (!cells.empty()) parser.rows_.push_back(parser.row_);
    cells.clear();
    parser.between_rows_ = true;
  }

  csv_parser parser_{};
  std::vector<CsvRow> rows_;
  CsvRow row_{};
  bool between_rows_ = true;
};

std::string format_cell(const std::string& cell) {
  if (cell.find_first_of(",\"\r\n") == std::string::npos && trim(cell) == cell) return cell;
  std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
  csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
  return quoted;
}

}  // namespace

std::vector<CsvRow> parse_csv(std::string_view text, char delimiter, const std::string& source) {
  return CsvParser(delimiter).parse(text, source);
}

std::string format_csv(const std::vector<std::string>& cells) {
  std::vector<std::string> formatted(cells.size());
  std::ranges::transform(cells, formatted.begin(), format_cell);
  return join(formatted, ",") + "\n";
}

}  // namespace opgauge
