#include "store/record_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <optional>

#include "base/errors.h"
#include "base/text.h"
#include "formats/csv.h"
#include "formats/encoding.h"
#include "store/saved_number.h"

namespace opgauge {
namespace {

constexpr auto kNone = std::string_view::npos;

// The rows are all read before any is understood, since any may show the decimal mark.
struct RawRow {
  int line;
  PackedStrings cells;
};

// The header is the first line that names `case_id`. Whatever stands above it is a title.
CsvHeader find_header(std::string_view csv, const std::string& source) {
  const auto is_header = [](const std::vector<std::string>& cells) {
    return std::ranges::count(cells, fold_name("case_id"), fold_name) > 0 &&
           std::ssize(cells) - std::ranges::count(cells, "") > 1;
  };
  if (const std::optional<CsvHeader> header = find_csv_header(csv, is_header)) return *header;
  throw InputError({source}, trim(csv).empty()
                                 ? "the file is empty"
                                 : "these are not opgauge's results: there is no column 'case_id'");
}

// Rows need not reach a column that the user has added on the right.
size_t width_of_our_columns(const std::vector<std::string>& headings) {
  const auto last = std::ranges::find_if(headings.rbegin(), headings.rend(), is_column);
  return headings.rend() - last;
}

// Every replay command states its tolerance. The flags after the tolerance differ from row to row,
// so a cut among them shows only if another row goes on with the same word.
bool is_cut_command(const std::string& command, std::string_view rows_above) {
  if (command.find(" --tolerance ") == std::string::npos) return true;
  const std::string ending = command.substr(command.rfind(" -"));
  const size_t at = rows_above.rfind(ending);
  if (at == std::string_view::npos) return false;
  const auto next = static_cast<unsigned char>(rows_above[at + ending.size()]);
  const bool lacks_its_value = ending.find(' ', 1) == std::string::npos && next == ' ';
  return std::isalpha(next) != 0 || next == '-' || lacks_its_value;
}

// A missing line end does not prove that the last row was cut short, since some programs write
// none. `table` starts with the header.
bool ends_inside_a_row(std::string_view table, const CsvHeader& header) {
  const std::string_view text = table.substr(0, table.find_last_not_of('\n') + 1);
  const size_t start = text.rfind('\n') + 1;
  const std::string_view line = text.substr(start);
  const bool is_blank = line.find_first_not_of(",;\t| \"") == std::string_view::npos;
  if (start == 0 || is_blank || line.starts_with('#')) return false;
  // A lone quotation mark opens a cell, unless it closes one that has several lines.
  if (std::ranges::count(line, '"') % 2 != 0) return std::ranges::count(text, '"') % 2 != 0;
  const std::vector<std::string> cells = split_csv_line(line, header.delimiter);
  if (cells.size() < width_of_our_columns(header.headings)) return true;
  if (table.ends_with('\n') || cells.size() != header.headings.size() ||
      !is_same_name(header.headings.back(), "replay")) {
    return false;
  }
  // A case that could not even be built has no operator, and no command.
  const auto op = std::ranges::find(header.headings, "op", fold_name);
  return op != header.headings.end() && !cells[op - header.headings.begin()].empty() &&
         is_cut_command(cells.back(), text.substr(0, start));
}

// The result says where each of our columns stands in the file.
std::vector<size_t> bind_columns(const std::vector<std::string>& header, const Place& place) {
  for (const std::string& heading : header) {
    if (is_column(ascii_part(heading))) require_decoded(heading, place);
  }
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

bool holds_a_verdict(const std::vector<std::string>& cells) {
  return std::ranges::any_of(kVerdictNames.names, [&](std::string_view verdict) {
    return std::ranges::count(cells, verdict, fold_name) > 0;
  });
}

// No case id starts with '#', but a name or a note in the first column may.
bool is_comment_among_results(std::string_view line, const CsvHeader& header) {
  return is_same_name(header.headings.front(), "case_id") ||
         !holds_a_verdict(split_csv_line(line, header.delimiter));
}

// No row is matched or judged by these columns.
bool is_free_text(const Column& column) {
  constexpr std::array kNames = {"device_name", "case_name", "source", "dump",
                                 "excuse",      "reason",    "replay"};
  return std::ranges::count(kNames, column.name) > 0;
}

bool holds_numbers(const Column& column) {
  return column.type == Column::Type::kNumber || column.name.ends_with("rounds_us") ||
         column.name == "ulp_histogram";
}

DecimalMark find_decimal_mark(const std::deque<RawRow>& rows, const std::vector<size_t>& places) {
  DecimalMark found = DecimalMark::kUnknown;
  for (const RawRow& row : rows) {
    for (size_t i = 0; i < places.size(); ++i) {
      if (columns()[i].type != Column::Type::kNumber) continue;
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
// leaves the list of rounds alone, so the rounds reveal the mistake.
void require_sound_times(const Record& record, char delimiter) {
  const std::optional<double> median = record.number("median_us");
  // An impossible time may be the very reason of a failure.
  if (!median || record.is_wrong()) return;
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

Record make_record(const PackedStrings& found, const std::vector<size_t>& places, DecimalMark mark,
                   const Place& place) {
  std::vector<std::string> cells(places.size());
  for (size_t i = 0; i < places.size(); ++i) {
    if (found[places[i]].empty()) continue;
    const Column& column = columns()[i];
    std::string& cell = cells[i] = found[places[i]];
    if (!is_decoded(cell) && !is_free_text(column)) require_decoded(cell, place);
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

void keep_added_columns(const std::vector<std::string>& headings, const std::deque<RawRow>& rows,
                        UserAdditions& additions) {
  additions.cells.resize(rows.size());
  for (size_t i = 0; i < headings.size(); ++i) {
    const auto cell_of = [&](const RawRow& row) { return std::string(row.cells[i]); };
    const bool is_empty =
        headings[i].empty() && std::ranges::all_of(rows, &std::string::empty, cell_of);
    if (is_empty || is_column(headings[i])) continue;
    additions.headings.push_back(headings[i]);
    for (size_t row = 0; row < rows.size(); ++row)
      additions.cells[row].push_back(cell_of(rows[row]));
  }
}

}  // namespace

std::vector<Record> parse_records(std::string_view csv, const std::string& source, CutRow cut_row,
                                  UserAdditions* additions) {
  CsvHeader header = find_header(csv, source);
  reject_rows_above(header, csv, source, holds_a_verdict);
  if (ends_inside_a_row(csv.substr(header.offset), header)) {
    csv = csv.substr(0, csv.rfind('\n', csv.find_last_not_of('\n')) + 1);
    if (cut_row == CutRow::kRefuse) {
      throw InputError({source, static_cast<int>(std::ranges::count(csv, '\n')) + 1},
                       "the file is truncated: it ends in the middle of this row");
    }
  }
  std::string remarks(csv.substr(0, header.offset));
  header.is_comment = [&](std::string_view line) {
    if (!is_comment_among_results(line, header)) return false;
    remarks.append(trim(line)) += '\n';
    return true;
  };
  std::deque<RawRow> rows;
  const std::vector<std::string> names =
      for_each_table_row(csv, header, source, [&](const CsvRow&, const CsvRow& row) {
        rows.push_back({row.line, PackedStrings(row.cells)});
      });
  const std::vector<size_t> places = bind_columns(names, {source, header.line});
  if (additions != nullptr) {
    additions->remarks = std::move(remarks);
    keep_added_columns(names, rows, *additions);
  }
  const DecimalMark mark = find_decimal_mark(rows, places);
  std::vector<Record> records;
  records.reserve(rows.size());
  for (; !rows.empty(); rows.pop_front()) {
    const RawRow& row = rows.front();
    const Place place{source, row.line};
    if (row.cells.size() > names.size()) {
      throw InputError(place, fmt::format("this row has {} cells, and the header only {}",
                                          row.cells.size(), names.size()));
    }
    parse_at(place, [&] {
      records.push_back(make_record(row.cells, places, mark, place));
      require_sound_times(records.back(), header.delimiter);
    });
  }
  return records;
}

}  // namespace opgauge
