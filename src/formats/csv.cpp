#include "formats/csv.h"

#include <csv.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "formats/encoding.h"

namespace opgauge {
namespace {

// A spreadsheet has the same limit.
constexpr size_t kMaxColumns = 16384;

class CsvParser {
 public:
  explicit CsvParser(CsvHeader start) : start_(std::move(start)) {
    csv_init(&parser_, CSV_REPALL_NL | (start_.allows_stray_quotes ? 0 : CSV_STRICT));
    csv_set_delim(&parser_, start_.delimiter);
    // By default a buffer grows by 128 bytes at a time.
    csv_set_blk_size(&parser_, 1 << 16);
  }
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;
  ~CsvParser() { csv_free(&parser_); }

  // This goes line by line, since libcsv does not count lines, and nothing may be thrown through
  // it.
  void parse(std::string_view text, const std::string& source,
             const std::function<void(CsvRow&)>& visit) && {
    text.remove_prefix(start_.offset);
    for (int number = start_.line; !text.empty(); ++number) {
      const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
      text.remove_prefix(line.size());
      if (between_rows_ && trim(line).starts_with('#') && start_.is_comment(line)) continue;
      if (between_rows_) row_.line = number;
      between_rows_ = false;
      if (csv_parse(&parser_, line.data(), line.size(), on_cell, on_row, this) != line.size()) {
        throw InputError({source, number}, "a quotation mark stands inside a cell");
      }
      if (between_rows_) end_row(source, visit);
    }
    csv_set_opts(&parser_, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser_, on_cell, on_row, this) != 0) {
      throw InputError({source, row_.line}, "a quoted cell is never closed");
    }
    end_row(source, visit);
  }

 private:
  static void on_cell(void* bytes, size_t size, void* self) {
    std::vector<std::string>& cells = static_cast<CsvParser*>(self)->row_.cells;
    if (cells.size() <= kMaxColumns) cells.emplace_back(trim({static_cast<char*>(bytes), size}));
  }

  static void on_row(int /*terminator*/, void* self) {
    static_cast<CsvParser*>(self)->between_rows_ = true;
  }

  void end_row(const std::string& source, const std::function<void(CsvRow&)>& visit) {
    std::vector<std::string>& cells = row_.cells;
    if (cells.size() > kMaxColumns) {
      throw InputError({source, row_.line}, "the row is over the limit of 16384 columns");
    }
    row_.width = cells.size();
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (!cells.empty()) visit(row_);
    cells.clear();
  }

  CsvHeader start_;
  csv_parser parser_{};
  CsvRow row_{};
  bool between_rows_ = true;
};

std::string format_cell(const std::string& cell) {
  const auto is_special = [](char c) { return c == ',' || c == '"' || c == '\r' || c == '\n'; };
  if (std::ranges::none_of(cell, is_special) && trim(cell) == cell) return cell;
  std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
  csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
  return quoted;
}

// In GBK, the second byte of a character can be a bar, which would move the cells after it.
void reject_split_characters(const CsvRow& row, const CsvRow& headings, const Place& place) {
  if (row.width == headings.width) return;
  for (size_t i = 0; i + 1 < row.width && i < row.cells.size(); ++i) {
    const std::string& cell = row.cells[i];
    if (!cell.empty() && !is_ascii(cell.back())) require_decoded(cell, place);
  }
}

}  // namespace

std::vector<std::string> split_csv_line(std::string_view line, char delimiter) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  const bool has_whole_quotes = std::ranges::count(line, '"') % 2 == 0;
  for (const char c : line) {
    if (c == '"') {
      is_quoted = has_whole_quotes && !is_quoted;
    } else if (c == delimiter && !is_quoted) {
      cells.emplace_back();
    } else {
      cells.back() += c;
    }
  }
  for (std::string& cell : cells) cell = std::string(trim(cell));
  return cells;
}

std::optional<CsvHeader> find_csv_header(
    std::string_view text, const std::function<bool(const std::vector<std::string>&)>& is_header) {
  constexpr int kMostTitleLines = 200;
  constexpr size_t kLongestHeader = 4096;
  size_t offset = 0;
  for (int number = 1; number <= kMostTitleLines && offset < text.size(); ++number) {
    const std::string_view line = text.substr(offset, text.find('\n', offset) - offset);
    for (const char delimiter : {',', ';', '\t', '|'}) {
      if (trim(line).starts_with('#')) continue;
      std::vector<std::string> cells = split_csv_line(line.substr(0, kLongestHeader), delimiter);
      if (cells.size() < 2 || !is_header(cells)) continue;
      return CsvHeader{number, offset, delimiter, std::move(cells)};
    }
    offset += line.size() + 1;
  }
  return std::nullopt;
}

void reject_rows_above(const CsvHeader& header, std::string_view text, const std::string& source,
                       const std::function<bool(const std::vector<std::string>&)>& is_row) {
  for (int number = 1; number < header.line; ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(line.size() + 1);
    const std::vector<std::string> cells = split_csv_line(line, header.delimiter);
    // A spreadsheet pads a title with empty cells.
    const bool is_filled = std::ssize(cells) - std::ranges::count(cells, "") > 1;
    if (trim(line).starts_with('#') || !is_filled || cells.size() != header.headings.size() ||
        !is_row(cells)) {
      continue;
    }
    throw InputError({source, number}, "this row stands above the header; move the header up");
  }
}

std::vector<std::string> for_each_table_row(
    std::string_view text, const CsvHeader& header, const std::string& source,
    const std::function<void(const CsvRow&, const CsvRow&)>& visit) {
  CsvRow headings{};
  CsvParser(header).parse(text, source, [&](const CsvRow& row) {
    if (headings.cells.empty()) headings = row;
    if (header.delimiter == '|') reject_split_characters(row, headings, {source, row.line});
    if (row.cells != headings.cells) visit(headings, row);
  });
  return headings.cells;
}

std::string format_csv(const std::vector<std::string>& cells) {
  std::vector<std::string> formatted(cells.size());
  std::ranges::transform(cells, formatted.begin(), format_cell);
  return join(formatted, ",") + "\n";
}

std::string spreadsheet_safe(const std::string& cell) {
  if (trim(cell).substr(0, 1).find_first_of("=+-@") == std::string_view::npos) return cell;
  char* stop = nullptr;
  std::strtod(cell.c_str(), &stop);
  return *stop == '\0' ? cell : "'" + cell;
}

std::string format_csv_row(std::vector<std::string> cells,
                           const std::vector<std::string>& user_cells) {
  std::ranges::transform(cells, cells.begin(), spreadsheet_safe);
  cells.insert(cells.end(), user_cells.begin(), user_cells.end());
  return format_csv(cells);
}

}  // namespace opgauge
