// A CSV config: the keys are columns, and each row is a sweep.
#include <fmt/core.h>

#include <algorithm>

#include <optional>

#include "base/csv.h"
#include "base/text.h"
#include "sweep/commas.h"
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

Sweep read_row(const CsvRow& keys, const CsvRow& row, char delimiter, const Place& place) {
  Sweep sweep(place);
  for (size_t i = 0; i < row.cells.size(); ++i) {
    const std::string& cell = row.cells[i];
    // pandas writes its index as a first column with no header.
    if (cell.empty() || (i == 0 && keys.cells[0].empty() &&
                         cell.find_first_not_of("0123456789") == std::string::npos))
      continue;
    if (i >= keys.cells.size() || keys.cells[i].empty()) {
      throw InputError(place,
                       fmt::format("{} stands in column {}, which has no header; a cell that "
                                   "holds the delimiter needs quotation marks",
                                   quote(cell), i + 1));
    }
    const std::string& key = keys.cells[i];
    if (is_remark(key)) continue;
    // Spreadsheets that write 0,3 for 0.3 separate cells with semicolons.
    const auto settle = [&] { return settle_commas(parse_key(key), cell, delimiter == ';'); };
    sweep.add(key, parse_at(place, settle), place);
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
    if (!key.empty() && !is_remark(key)) columns.add(key, key, columns.place());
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
