#include "report/record_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "base/csv.h"
#include "base/errors.h"
#include "base/text.h"
#include "report/record_writer.h"
#include "report/saved_number.h"

namespace opgauge {
namespace {

constexpr auto kNone = std::string_view::npos;

struct Header {
  int line;
  size_t offset;
  char delimiter;
  std::vector<std::string> names;  // folded
};

// The first line that names `case_id`. Whatever stands above it is a title.
Header find_header(std::string_view csv, const std::string& source) {
  std::vector<std::string> names;
  const auto is_header = [&](const std::vector<std::string>& cells) {
    names.resize(cells.size());
    std::ranges::transform(cells, names.begin(), fold_name);
    while (!names.empty() && names.back().empty()) names.pop_back();
    return names.size() > 1 && std::ranges::count(names, fold_name("case_id")) > 0;
  };
  if (const std::optional<CsvHeader> header = find_csv_header(csv, is_header)) {
    return {header->line, header->offset, header->delimiter, names};
  }
  throw InputError({source}, trim(csv).empty()
                                 ? "the file is empty"
                                 : "these are not opgauge's results: there is no column 'case_id'");
}

// For each of our columns, where it stands in the file.
std::vector<size_t> bind_columns(const std::vector<std::string>& header, const Place& place) {
  std::vector<size_t> places;
  for (const Column& column : columns()) {
    const std::string name = fold_name(column.name);
    const auto count = std::ranges::count(header, name, fold_name);
    if (count > 1)
      throw InputError(place, fmt::format("the column '{}' is there twice", column.name));
    if (count == 0 && (column.name == "case_id" || column.name == "verdict")) {
      throw InputError(
          place,
          fmt::format("these are not the results of a run: there is no column '{}'", column.name));
    }
    places.push_back(count == 0 ? kNone
                                : std::ranges::find(header, name, fold_name) - header.begin());
  }
  return places;
}

// Some programs end a file without a line end, so that alone proves nothing. The row must have all
// its cells, and a replay command in the last one must end with a flag as another row's does.
bool ends_inside_a_row(std::string_view table, const Header& header) {
  const std::string_view text = table.substr(0, table.find_last_not_of('\n') + 1);
  const size_t last_break = text.rfind('\n');
  if (last_break == kNone) return false;
  const std::string_view line = text.substr(last_break + 1);
  if (line.find_first_not_of(",;\t| \"") == kNone || line.starts_with('#')) return false;
  const auto delimiters = static_cast<size_t>(std::ranges::count(line, header.delimiter));
  if (delimiters + 1 < header.names.size()) return true;
  if (table.ends_with('\n')) return false;
  if (std::ranges::count(line, '"') % 2 != 0) return true;
  if (header.names.back() != "replay") return false;
  // A case that could not even be built has no command.
  if (line.back() == header.delimiter) return line.find("skipped") == kNone;
  const size_t flag = line.rfind(" --");
  if (flag == kNone) return true;
  const bool is_only_row = text.find('\n') == last_break;
  return !is_only_row && text.find(fmt::format("{}\n", line.substr(flag))) == kNone;
}

bool holds_numbers(const Column& column) {
  return column.type == Column::Type::kNumber || column.name == "rounds_us" ||
         column.name == "ulp_histogram";
}

DecimalMark find_decimal_mark(const std::vector<CsvRow>& rows, const std::vector<size_t>& places) {
  DecimalMark found = DecimalMark::kUnknown;
  for (const CsvRow& row : rows) {
    for (size_t i = 0; i < places.size(); ++i) {
      if (columns()[i].type != Column::Type::kNumber || places[i] >= row.cells.size()) continue;
      const DecimalMark mark = decimal_mark_shown_by(row.cells[places[i]]);
      if (mark == DecimalMark::kComma) return mark;
      if (mark == DecimalMark::kPoint) found = mark;
    }
  }
  return found;
}

std::string normalise_numbers(const Column& column, const std::string& cell, DecimalMark mark) {
  try {
    if (column.type == Column::Type::kNumber) return normalise_number(cell, mark);
    std::vector<std::string> words = split(cell, " ");
    std::erase(words, "");
    for (std::string& word : words) {
      // To a spreadsheet a list is text, which keeps its points.
      const bool has_comma = word.find(',') != kNone;
      word = normalise_number(word, has_comma ? mark : DecimalMark::kPoint);
    }
    return join(words, " ");
  } catch (const ParseError& error) {
    throw ParseError(fmt::format("{}: {}", column.name, error.what()));
  }
}

// Where decimal commas are the custom, a spreadsheet that opens our file takes 1.892 for 1892. It
// leaves the list of rounds alone, which gives that away.
void require_sound_times(const Record& record, char delimiter) {
  const std::optional<double> median = record.number("median_us");
  if (!median) return;
  if (!std::isfinite(*median) || *median < 0) {
    throw ParseError(fmt::format("median_us: {} is not a time", quote(record["median_us"])));
  }
  if (delimiter != ';' || record["rounds_us"].empty()) return;
  for (const std::string& round : split(record["rounds_us"], " ")) {
    if (*median <= 5 * std::strtod(round.c_str(), nullptr)) return;
  }
  throw ParseError(
      fmt::format("median_us is {}, far above its rounds: the spreadsheet took decimal points for "
                  "thousands separators; import the original with '.' as the decimal mark",
                  record["median_us"]));
}

Record make_record(std::vector<std::string> found, const std::vector<size_t>& places,
                   DecimalMark mark) {
  std::vector<std::string> cells(places.size());
  for (size_t i = 0; i < places.size(); ++i) {
    if (places[i] >= found.size()) continue;
    const Column& column = columns()[i];
    std::string& cell = cells[i] = std::move(found[places[i]]);
    if (cell.starts_with('\'') && spreadsheet_safe(cell.substr(1)) == cell) cell.erase(0, 1);
    if (!cell.empty() && holds_numbers(column)) cell = normalise_numbers(column, cell, mark);
    if (column.name == "verdict" && !cell.empty()) cell = kVerdictNames[kVerdictNames.parse(cell)];
  }
  Record record(std::move(cells));
  for (const char* name : {"case_id", "verdict"}) {
    if (record[name].empty()) throw ParseError(fmt::format("this row has no {}", name));
  }
  return record;
}

}  // namespace

std::vector<Record> parse_records(std::string_view csv, const std::string& source, CutRow cut_row) {
  const Header header = find_header(csv, source);
  std::string_view table = csv.substr(header.offset);
  if (cut_row == CutRow::kDrop && table.find('\n') != kNone) {
    table = table.substr(0, table.rfind('\n') + 1);
  }
  if (ends_inside_a_row(table, header)) {
    const auto breaks = std::ranges::count(trim(table), '\n');
    throw InputError({source, header.line + static_cast<int>(breaks)},
                     "the file is truncated: it ends in the middle of this row");
  }
  // Empty lines stand in for the title, which need not be valid CSV.
  std::vector<CsvRow> rows =
      header.offset == 0
          ? parse_csv(table, header.delimiter, source)
          : parse_csv(std::string(header.line - 1, '\n').append(table), header.delimiter, source);
  if (rows.empty()) throw InputError({source, header.line}, "the header is commented out");
  const std::vector<std::string> names = rows.front().cells;
  const std::vector<size_t> places = bind_columns(names, {source, header.line});
  // Files that were joined repeat their header.
  std::erase_if(rows, [&](const CsvRow& row) { return row.cells == names; });
  const DecimalMark mark = find_decimal_mark(rows, places);
  std::vector<Record> records;
  records.reserve(rows.size());
  for (CsvRow& row : rows) {
    const Place place{source, row.line};
    if (row.cells.size() > names.size()) {
      throw InputError(place, fmt::format("this row has {} cells, and the header only {}",
                                          row.cells.size(), names.size()));
    }
    parse_at(place, [&] {
      records.push_back(make_record(std::move(row.cells), places, mark));
      require_sound_times(records.back(), header.delimiter);
    });
  }
  return records;
}

}  // namespace opgauge
