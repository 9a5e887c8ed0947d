#include "formats/csv.h"

#include <algorithm>
#include <boost/spirit/home/x3.hpp>

#include "base/errors.h"
#include "base/text.h"
#include "formats/encoding.h"

namespace opgauge {
namespace {

// A spreadsheet has the same limit.
constexpr size_t kMaxColumns = 16384;

namespace x3 = boost::spirit::x3;

// This reads RFC 4180, and allows spaces around a quoted cell.
class CsvParser {
 public:
  CsvParser(std::string_view text, const CsvHeader& start, const std::string& source)
      : rest_(text.substr(start.offset)), line_(start.line), start_(start), source_(source) {}

  void for_each_row(const std::function<void(const CsvRow&)>& visit) {
    for (CsvRow row{}; !rest_.empty(); ++line_) {
      const std::string_view line = rest_.substr(0, rest_.find('\n'));
      if (trim(line).starts_with('#') && start_.is_comment(line)) {
        rest_.remove_prefix(line.size());
      } else {
        read_row(row);
        if (!row.cells.empty()) visit(row);
      }
      take(x3::lit('\n'));
    }
  }

 private:
  // The text that `grammar` matches is removed from the rest.
  std::optional<std::string_view> take(const auto& grammar) {
    auto end = rest_.begin();
    if (!x3::parse(end, rest_.end(), grammar)) return std::nullopt;
    const std::string_view taken(rest_.begin(), end);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string read_cell() {
    const auto quote = x3::lit('"');
    const auto spaces = *((x3::lit(' ') | '\t') - start_.delimiter);
    const auto end = spaces >> &(x3::lit(start_.delimiter) | '\n' | x3::eoi);
    const auto stray_quote = x3::eps(start_.allows_stray_quotes) >> quote;
    const auto other = ~x3::lit('"');
    if (!take(spaces >> quote)) {
      const auto cell = take(*((other - start_.delimiter - '\n') | stray_quote));
      if (!take(end)) throw stray_quote_error();
      return std::string(trim(cell.value_or("")));
    }
    const auto cell = take(*(other | quote >> quote | stray_quote >> !end)).value_or("");
    line_ += static_cast<int>(std::ranges::count(cell, '\n'));
    if (rest_.empty()) throw InputError({source_, row_line_}, "a quoted cell is never closed");
    if (!take(quote >> end)) throw stray_quote_error();
    return replace_all(std::string(trim(cell)), "\"\"", "\"");
  }

  void read_row(CsvRow& row) {
    row.line = row_line_ = line_;
    row.cells.assign(1, read_cell());
    while (take(x3::lit(start_.delimiter))) {
      if (row.cells.size() == kMaxColumns)
        throw InputError({source_, row.line}, "the row is over the limit of 16384 columns");
      row.cells.push_back(read_cell());
    }
    row.width = row.cells.size();
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  }

  InputError stray_quote_error() const {
    return {{source_, line_}, "a quotation mark stands inside a cell"};
  }

  std::string_view rest_;
  int line_;
  int row_line_ = 0;
  const CsvHeader& start_;
  const std::string& source_;
};

std::string format_cell(const std::string& cell) {
  const auto is_special = [](char c) { return c == ',' || c == '"' || c == '\r' || c == '\n'; };
  if (std::ranges::none_of(cell, is_special) && trim(cell) == cell) return cell;
  return '"' + replace_all(cell, "\"", "\"\"") + '"';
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
  CsvParser(text, header, source).for_each_row([&](const CsvRow& row) {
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
