// A CSV config: the keys are columns, and each row is a sweep.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <unordered_set>

#include "base/names.h"
#include "base/text.h"
#include "config/commas.h"
#include "config/config.h"
#include "config/keys.h"
#include "formats/csv.h"
#include "ops/op.h"

namespace opgauge {
namespace {

using Cells = std::vector<std::string>;

bool is_op_heading(const std::string& cell) { return is_key(cell) && parse_key(cell).name == "op"; }

// Whether the cell under `op` starts with an operator.
bool names_an_op(const Cells& cells, const Cells& headings) {
  const size_t column = std::ranges::find_if(headings, is_op_heading) - headings.begin();
  if (column >= std::min(cells.size(), headings.size())) return false;
  const Cells ops = split_list(replace_all(plain_punctuation(cells[column]), "'", ""));
  return !ops.empty() && (find_op(ops.front()) != nullptr || is_same_name(ops.front(), "all"));
}

// Where the first column is free text, `#1 small,sinc,8` is a row. A space after the mark always
// makes a comment, so that such a row can be commented out too.
bool is_config_comment(std::string_view line, const Cells& headings, char delimiter) {
  if (!is_remark(headings.front()) || trim(line).find_first_of(" \t#", 1) == 1) return true;
  const Cells cells = split_csv_line(line, delimiter);
  const bool fills_a_row = cells.size() == headings.size() && !cells[1].empty();
  return !fills_a_row && !names_an_op(cells, headings);
}

// Nothing for a column with a remark or no heading.
std::vector<std::optional<Key>> read_keys(const Cells& headings, const Place& place) {
  Sweep seen(place);
  std::vector<std::optional<Key>> keys(headings.size());
  for (size_t i = 0; i < headings.size(); ++i) {
    if (headings[i].empty() || is_remark(headings[i])) continue;
    require_decoded(headings[i], place);
    seen.add(headings[i], headings[i], place);
    keys[i] = parse_key(headings[i]);
  }
  return keys;
}

Sweep read_row(const Cells& headings, const std::vector<std::optional<Key>>& keys,
               const Cells& cells, char delimiter, const Place& place) {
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
    if (!keys[i]) continue;
    require_decoded(cell, place);
    // Spreadsheets that write 0,3 for 0.3 separate cells with semicolons.
    const auto settle = [&] { return settle_commas(*keys[i], cell, delimiter == ';'); };
    sweep.add(*keys[i], parse_at(place, settle), place);
  }
  return sweep;
}

// Short, and with nothing that could make a list or a range.
bool is_plain(const std::string& cell) {
  constexpr size_t kLongest = 20;
  const auto is_usual = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '.' || c == '-';
  };
  return cell.size() <= kLongest && std::ranges::all_of(cell, is_usual) &&
         cell.find("..") == std::string::npos && !is_same_name(cell, "all");
}

// For a row that is one combination, a text that tells its operator and keys.
std::optional<std::string> plain_pattern(const std::vector<std::optional<Key>>& keys,
                                         const Cells& cells) {
  std::string pattern;
  for (size_t i = 0; i < std::min(keys.size(), cells.size()); ++i) {
    pattern += ',';
    if (!keys[i] || cells[i].empty()) continue;
    if (!is_plain(cells[i]) || keys[i]->name == "misuse") return std::nullopt;
    pattern += keys[i]->name == "op" ? std::string_view(cells[i]) : "+";
  }
  return pattern;
}

}  // namespace

std::optional<CsvHeader> find_config_header(const std::string& text) {
  return find_csv_header(
      text, [](const Cells& cells) { return std::ranges::any_of(cells, is_op_heading); });
}

void read_csv_config(const std::string& text, const std::string& source, const SweepVisitor& visit,
                     const PlainSweepCounter& count_plain) {
  // Without `op`, any key marks the header, so that the message can name the misspelt column.
  const auto has_key = [](const Cells& cells) { return std::ranges::any_of(cells, is_key); };
  std::optional<CsvHeader> header = find_config_header(text);
  if (!header) header = find_csv_header(text, has_key);
  if (!header) {
    throw InputError({source, 1},
                     fmt::format("there is no header line, such as op,shape,dtype{}",
                                 is_decoded(text) ? "" : fmt::format("; {}", kEncodingAdvice)));
  }
  reject_rows_above(*header, text, source,
                    [&](const Cells& cells) { return names_an_op(cells, header->headings); });
  header->is_comment = [&](std::string_view line) {
    return is_config_comment(line, header->headings, header->delimiter);
  };

  std::vector<std::optional<Key>> keys;
  std::unordered_set<std::string> patterns;
  Place place{source};
  for_each_table_row(text, *header, source, [&](const CsvRow& headings, const CsvRow& row) {
    if (keys.empty()) keys = read_keys(headings.cells, {source, headings.line});
    place.line = row.line;
    const auto pattern = count_plain ? plain_pattern(keys, row.cells) : std::nullopt;
    if (pattern && !patterns.insert(*pattern).second) return count_plain(place);
    visit(read_row(headings.cells, keys, row.cells, header->delimiter, place));
  });
}

}  // namespace opgauge
