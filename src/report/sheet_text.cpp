#include "report/sheet_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "base/plural.h"
#include "base/text.h"
#include "formats/csv.h"
#include "formats/json.h"
#include "report/record_writer.h"
#include "report/text_table.h"

namespace opgauge {
namespace {

using Cells = std::vector<std::string>;
using Tone = ComparisonTable::Row::Tone;

Cells headings_of(const ComparisonTable& table) {
  Cells names(table.columns.size());
  std::ranges::transform(table.columns, names.begin(), &ComparisonTable::Column::name);
  return names;
}

std::string rounded(double value) {
  return value < 0.1 ? fmt::format("{:.2g}", value) : figure(value);
}

// The headings, then up to `most` lines, rounded, and without the columns that are empty in them or
// only repeat the first.
struct Excerpt {
  std::vector<Cells> rows;
  std::vector<bool> is_number;
  std::string footnote;

  Excerpt(const ComparisonTable& table, size_t most_with_plain, size_t most) {
    std::vector<const Cells*> shown;
    for (const ComparisonTable::Row& line : table.rows) {
      const bool matters = line.tone != Tone::kPlain || table.rows.size() <= most_with_plain;
      if (matters && shown.size() < most) shown.push_back(&line.cells);
    }
    rows.resize(shown.empty() ? 0 : shown.size() + 1);
    for (size_t i = 0; i < table.columns.size(); ++i) {
      const auto says_nothing = [&](const Cells* cells) {
        return (*cells)[i].empty() || (i > 0 && (*cells)[i] == cells->front());
      };
      if (std::ranges::all_of(shown, says_nothing)) continue;
      is_number.push_back(table.columns[i].is_number);
      rows[0].push_back(replace_all(table.columns[i].name, "_", " "));
      for (size_t row = 0; row < shown.size(); ++row) {
        const std::string& cell = (*shown[row])[i];
        const bool rounds = is_number.back() && cell.find('.') != std::string::npos;
        rows[row + 1].push_back(rounds ? rounded(std::strtod(cell.c_str(), nullptr)) : cell);
      }
    }
    if (shown.size() == table.rows.size()) return;
    footnote = fmt::format("({} not listed; --format csv has them all)\n",
                           counted(std::ssize(table.rows) - std::ssize(shown), "line"));
  }
};

// In a code span nothing is markup, a link or a mention. Only a table's bar needs an escape.
std::string code_span(const std::string& text, bool in_table) {
  if (trim(text).empty()) return "";
  std::string fence = "`";
  while (text.find(fence) != std::string::npos) fence += '`';
  const std::string padding = fence.size() > 1 ? " " : "";
  const std::string inside = in_table ? replace_all(text, "|", "\\|") : text;
  return fence + padding + inside + padding + fence;
}

// Words and figures stay prose. Anything else might mean something to some renderer.
std::string markdown_text(const std::string& text, bool in_table = false) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view(" ,;%()'-+").find(char(c)) != std::string::npos;
  };
  std::string result;
  const std::string line = printable(text);
  for (size_t start = 0; start < line.size();) {
    const size_t end = std::min(line.find(' ', start), line.size());
    const std::string word = line.substr(start, end - start);
    const std::string stem = word.substr(0, word.find_last_not_of(".:,;") + 1);
    const bool is_figure = stem.find_first_not_of("0123456789.ex%+-") == std::string::npos;
    result += is_figure || std::ranges::all_of(stem, is_plain)
                  ? word
                  : code_span(stem, in_table) + word.substr(stem.size());
    result += line.substr(end, 1);
    start = end + 1;
  }
  return result;
}

}  // namespace

std::string number_cell(std::optional<double> value) {
  return value ? fmt::format("{:.6g}", *value) : "";
}

std::string sheet_csv(const ComparisonTable& table) {
  std::string text = format_csv(headings_of(table));
  for (const ComparisonTable::Row& line : table.rows) {
    Cells cells(line.cells.size());
    std::ranges::transform(line.cells, cells.begin(), spreadsheet_safe);
    text += format_csv(cells);
  }
  return text;
}

std::string sheet_json(const ComparisonTable& table) {
  Cells objects;
  for (const ComparisonTable::Row& line : table.rows) {
    Json object;
    for (size_t i = 0; i < table.columns.size(); ++i) {
      const std::string& cell = line.cells[i];
      Json& value = object[table.columns[i].name];
      if (cell.empty()) continue;
      // As in a run's rows, infinity becomes the string "inf".
      if (table.columns[i].is_number) value = Json::parse(cell, nullptr, false);
      if (!value.is_number()) value = cell;
    }
    objects.push_back(object.dump());
  }
  return fmt::format("[\n{}\n]\n", join(objects, ",\n"));
}

std::string sheet_table(const ComparisonTable& table) {
  constexpr size_t kMostWithPlainLines = 300;
  const Excerpt excerpt(table, kMostWithPlainLines, table.rows.size());
  std::string text;
  for (const std::string& line : align_columns(excerpt.rows, excerpt.is_number))
    text += line + "\n";
  return text + excerpt.footnote;
}

std::string sheet_markdown(const ComparisonTable& table) {
  // GitHub refuses a comment of over 65,536 characters.
  constexpr size_t kMostWithPlainLines = 30;
  constexpr size_t kMostLines = 60;
  std::string text =
      fmt::format("### {}: {}\n\n", table.passed ? "Passed" : "Failed", markdown_text(table.title));
  for (const std::string& line : table.summary) text += fmt::format("- {}\n", markdown_text(line));
  for (const std::string& line : table.warnings) {
    text += fmt::format("- **Warning:** {}\n", markdown_text(line));
  }
  const Excerpt excerpt(table, kMostWithPlainLines, kMostLines);
  for (const Cells& cells : excerpt.rows) {
    text += "\n|";
    for (const std::string& cell : cells) text += fmt::format(" {} |", markdown_text(cell, true));
    if (&cells != excerpt.rows.data()) continue;
    text += "\n|";
    for (const bool is_number : excerpt.is_number) text += is_number ? "--:|" : "---|";
  }
  return text + "\n" + (excerpt.footnote.empty() ? "" : "\n") + excerpt.footnote;
}

std::string sheet_closing(const ComparisonTable& table) {
  return fmt::format("{}: {}\n  {}\n", table.passed ? "passed" : "FAILED", table.title,
                     join(table.summary, "\n  "));
}

}  // namespace opgauge
