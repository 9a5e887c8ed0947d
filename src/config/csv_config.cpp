// In a CSV config, the keys are columns, and each row is a sweep.
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/names.h"
#include "base/text.h"
#include "config/commas.h"
#include "config/config.h"
#include "formats/csv.h"

namespace opgauge {
namespace {

using Cells = std::vector<std::string>;

bool is_op_heading(const std::string& cell) {
  const std::string name = replace_all(fold_name(cell), ".", "");
  return name == "op" || name == "ops";
}

// This tells whether the cell under `op` starts with an operator.
bool names_an_op(const Cells& cells, const Cells& headings, const Catalogue& catalogue) {
  const size_t column = std::ranges::find_if(headings, is_op_heading) - headings.begin();
  if (column >= std::min(cells.size(), headings.size())) return false;
  const Cells ops = split_list(replace_all(plain_punctuation(cells[column]), "'", ""));
  return !ops.empty() &&
         (catalogue.find(ops.front()) != nullptr || is_same_name(ops.front(), "all"));
}

// Where the first column is free text, `#1 small,sinc,8` is a row. A space after the mark always
// makes a comment, so that such a row can be commented out too.
bool is_config_comment(std::string_view line, const Cells& headings, char delimiter,
                       const Catalogue& catalogue) {
  if (!is_remark(headings.front()) || trim(line).find_first_of(" \t#", 1) == 1) return true;
  const Cells cells = split_csv_line(line, delimiter);
  const bool fills_a_row = cells.size() == headings.size() && !cells[1].empty();
  return !fills_a_row && !names_an_op(cells, headings, catalogue);
}

// A column with a remark or with no heading has a null key.
std::vector<const Key*> read_keys(const Cells& headings, const Keys& keys, const Place& place) {
  Sweep seen(place);
  std::vector<const Key*> columns(headings.size());
  for (size_t i = 0; i < headings.size(); ++i) {
    if (headings[i].empty() || is_remark(headings[i])) continue;
    require_decoded(headings[i], place);
    columns[i] = parse_at(place, [&] { return &keys.parse(headings[i]); });
    seen.add({columns[i], {{headings[i], place}}, place});
  }
  return columns;
}

Sweep read_row(const Cells& headings, const std::vector<const Key*>& keys, const Cells& cells,
               char delimiter, const Place& place) {
  Sweep sweep(place);
  for (size_t i = 0; i < cells.size(); ++i) {
    const std::string& cell = cells[i];
    // pandas writes its index as a first column with no header.
    if (cell.empty() || (i == 0 && headings[0].empty() &&
                         cell.find_first_not_of("0123456789") == std::string::npos))
      continue;
    if (i >= headings.size() || headings[i].empty()) {
      throw InputError(place,
                       fmt::format("{} stands in column {}, which has no header; a cell that "
                                   "holds the delimiter needs quotation marks",
                                   quote(cell), i + 1));
    }
    if (keys[i] == nullptr) continue;
    require_decoded(cell, place);
    // Spreadsheets that write 0,3 for 0.3 separate cells with semicolons.
    const auto settle = [&] { return settle_commas(*keys[i], cell, delimiter == ';'); };
    sweep.add(make_axis(*keys[i], parse_at(place, settle), place));
  }
  return sweep;
}

}  // namespace

std::optional<CsvHeader> find_config_header(const std::string& text) {
  return find_csv_header(
      text, [](const Cells& cells) { return std::ranges::any_of(cells, is_op_heading); });
}

void read_csv_config(const std::string& text, const std::string& source, const Keys& keys,
                     const SweepVisitor& visit) {
  // Without `op`, any key marks the header, so that the message can name the misspelt column.
  const auto has_key = [&](const Cells& cells) {
    return std::ranges::any_of(cells,
                               [&](const std::string& cell) { return keys.find(cell) != nullptr; });
  };
  std::optional<CsvHeader> header = find_config_header(text);
  if (!header) header = find_csv_header(text, has_key);
  if (!header) {
    throw InputError({source, 1},
                     fmt::format("there is no header line, such as op,shape,dtype{}",
                                 is_decoded(text) ? "" : fmt::format("; {}", kEncodingAdvice)));
  }
  reject_rows_above(*header, text, source, [&](const Cells& cells) {
    return names_an_op(cells, header->headings, keys.catalogue());
  });
  header->is_comment = [&](std::string_view line) {
    return is_config_comment(line, header->headings, header->delimiter, keys.catalogue());
  };

  std::vector<const Key*> columns;
  Place place(source);
  for_each_table_row(text, *header, source, [&](const CsvRow& headings, const CsvRow& row) {
    if (columns.empty()) columns = read_keys(headings.cells, keys, {source, headings.line});
    place.line = row.line;
    visit(read_row(headings.cells, columns, row.cells, header->delimiter, place));
  });
}

}  // namespace opgauge
