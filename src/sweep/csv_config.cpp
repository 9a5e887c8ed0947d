// A CSV config: the keys are columns, and each row is a sweep.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "base/csv.h"
#include "base/text.h"
#include "sweep/config.h"
#include "sweep/keys.h"

namespace opgauge {
namespace {

struct Header {
  int line;
  size_t offset;
  char delimiter;
};

// The first line that has the key `op` as a cell or, unless `needs_op`, any key. Whatever
// stands above it is a title.
std::optional<Header> find_header(std::string_view text, bool needs_op) {
  constexpr int kMostTitleLines = 200;
  constexpr size_t kLongestHeader = 4096;
  size_t offset = 0;
  for (int number = 1; number <= kMostTitleLines && offset < text.size(); ++number) {
    const std::string_view line = text.substr(offset, text.find('\n', offset) - offset);
    const std::string bare = replace_all(std::string(line.substr(0, kLongestHeader)), "\"", "");
    for (const char delimiter : {',', ';', '\t', '|'}) {
      std::vector<std::string> keys = split(bare, {&delimiter, 1});
      std::erase_if(keys, [](const std::string& cell) { return !is_key(cell); });
      const auto is_op = [](const std::string& key) { return parse_key(key).name == "op"; };
      const bool delimited = bare.find(delimiter) != std::string::npos;
      if (delimited && (needs_op ? std::ranges::any_of(keys, is_op) : !keys.empty())) {
        return Header{number, offset, delimiter};
      }
    }
    offset += line.size() + 1;
  }
  return std::nullopt;
}

bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }

// "65,536" may be one size or two; "128,3" and "(65,536)" may not.
bool looks_grouped(const std::string& cell) {
  const std::vector<std::string> groups = split(cell, ",");
  const auto is_group = [&](const std::string& group) {
    const bool sized = &group == groups.data() ? group.size() <= 3 : group.size() == 3;
    return sized && std::ranges::all_of(group, is_digit);
  };
  return groups.size() > 1 && cell.find(' ') == std::string::npos &&
         std::ranges::all_of(groups, is_group);
}

// Spreadsheets in many locales write 0,3 for 0.3, and then separate cells with semicolons.
std::string settle_commas(const std::string& key, std::string cell, char delimiter) {
  const bool is_sizes = parse_key(key).name.ends_with("shape") || parse_key(key).name == "steps";
  const size_t comma = cell.find(',');
  const bool between_digits = comma != std::string::npos && comma > 0 &&
                              is_digit(cell[comma - 1]) && is_digit(cell[comma + 1]);
  const bool is_number = cell.find_first_not_of("0123456789+-eE,.") == std::string::npos;
  if (!between_digits || !is_number || (is_sizes && !looks_grouped(cell))) return cell;
  if (!is_sizes && delimiter == ';' && cell.find_first_of(",.", comma + 1) == std::string::npos &&
      cell.find('.') == std::string::npos) {
    cell[comma] = '.';
    return cell;
  }
  throw ParseError(fmt::format(
      "{} under {} may be one number or several; write one without a comma, or several as [{}]",
      quote(cell), quote(key), replace_all(cell, ",", ", ")));
}

Sweep read_row(const CsvRow& keys, const CsvRow& row, char delimiter, const Place& place) {
  Sweep sweep(place);
  for (size_t i = 0; i < row.cells.size(); ++i) {
    const std::string& cell = row.cells[i];
    if (cell.empty()) continue;
    if (i >= keys.cells.size() || keys.cells[i].empty()) {
      throw InputError(place,
                       fmt::format("{} stands in column {}, which has no header; a cell that "
                                   "holds the delimiter needs quotation marks",
                                   quote(cell), i + 1));
    }
    const std::string& key = keys.cells[i];
    sweep.add(key, parse_at(place, [&] { return settle_commas(key, cell, delimiter); }), place);
  }
  return sweep;
}

}  // namespace

bool has_csv_header(const std::string& text) { return find_header(text, true).has_value(); }

std::vector<Sweep> read_csv_config(const std::string& text, const std::string& source) {
  // Without `op`, any key marks the header, so that the message can name the misspelt column.
  std::optional<Header> header = find_header(text, true);
  if (!header) header = find_header(text, false);
  if (!header) throw InputError({source, 1}, "there is no header line, such as op,shape,dtype");

  // Empty lines stand in for the title, which need not be valid CSV.
  const std::string table = std::string(header->line - 1, '\n') + text.substr(header->offset);
  const std::vector<CsvRow> rows = parse_csv(table, header->delimiter, source);
  if (rows.empty()) return {};
  Sweep columns({source, header->line});
  for (const std::string& key : rows.front().cells) {
    if (!key.empty()) columns.add(key, key, columns.place());
  }
  std::vector<Sweep> sweeps;
  for (const CsvRow& row : rows) {
    // Files that were joined repeat their header.
    if (row.cells == rows.front().cells) continue;
    sweeps.push_back(read_row(rows.front(), row, header->delimiter, {source, row.line}));
  }
  return sweeps;
}

}  // namespace opgauge
