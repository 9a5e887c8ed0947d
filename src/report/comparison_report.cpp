#include "report/comparison_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/text.h"
#include "report/html/page.h"

namespace opgauge {
namespace {

std::string rounded(const std::string& cell) {
  char* end = nullptr;
  const double value = std::strtod(cell.c_str(), &end);
  if (cell.find('.') == std::string::npos || *end != '\0') return cell;
  return value < 0.1 ? fmt::format("{:.2g}", value) : short_number(value);
}

int drop_order_of(const std::string& column) {
  static const std::map<std::string, int> orders = {
      {"base_us", 1},   {"new_us", 1},    {"median_us", 1},  {"peers_us", 1},
      {"before_us", 1}, {"after_us", 1},  {"speed", 2},      {"previous_run", 2},
      {"machine", 2},   {"ratio_low", 3}, {"ratio_high", 3}, {"p_value", 4}};
  const auto found = orders.find(column);
  return found == orders.end() ? 0 : found->second;
}

// An excerpt is the part of a comparison that a person should read.
struct Excerpt {
  std::vector<TableColumn> columns;
  std::vector<RowCells> rows;
  std::string footnote;
};

// Plain rows are shown only in a table of at most `most_with_plain` rows. A column is left out if
// its cells are empty or only repeat the first column.
Excerpt excerpt_of(const ComparisonTable& table, size_t most_with_plain, size_t most) {
  std::vector<const RowCells*> shown;
  for (const auto& [tone, cells] : table.rows) {
    const bool matters =
        tone != ComparisonTable::Tone::kPlain || table.rows.size() <= most_with_plain;
    if (matters && shown.size() < most) shown.push_back(&cells);
  }
  Excerpt excerpt{{}, std::vector<RowCells>(shown.size()), ""};
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const auto says_nothing = [&](const RowCells* cells) {
      return (*cells)[i].empty() || (i > 0 && (*cells)[i] == cells->front());
    };
    if (std::ranges::all_of(shown, says_nothing)) continue;
    const std::string& name = table.columns[i].name;
    const bool is_number = table.columns[i].is_number;
    excerpt.columns.push_back({replace_all(name, "_", " "), is_number, drop_order_of(name)});
    for (size_t row = 0; row < shown.size(); ++row)
      excerpt.rows[row].push_back(is_number ? rounded((*shown[row])[i]) : (*shown[row])[i]);
  }
  if (const int64_t hidden = std::ssize(table.rows) - std::ssize(shown); hidden > 0) {
    excerpt.footnote =
        fmt::format("({} not listed; --format csv has them all)\n", counted(hidden, "line"));
  }
  return excerpt;
}

std::string comparison_for_terminal(const ComparisonTable& table, const TableView& view) {
  constexpr size_t kMostWithPlainRows = 300;
  // In a history, the cases that never changed are no news.
  const bool shows_plain = table.passed && !view.is_quiet;
  const auto [columns, rows, footnote] =
      excerpt_of(table, shows_plain ? kMostWithPlainRows : 0, table.rows.size());
  return table_for_people(view, columns, rows) + (view.is_quiet ? "" : footnote);
}

std::string heading_of(const ComparisonTable& table) {
  if (!table.passed) return "History";
  return *table.passed ? "Passed" : "Failed";
}

std::string comparison_as_markdown(const ComparisonTable& table, const TableView& view) {
  // GitHub refuses a comment of over 65,536 characters.
  constexpr size_t kMostWithPlainRows = 30;
  constexpr size_t kMostRows = 60;
  std::string text = fmt::format("### {}: {}\n\n", heading_of(table), markdown_text(table.title));
  for (const std::string& line : table.summary) text += fmt::format("- {}\n", markdown_text(line));
  for (const std::string& line : table.warnings) {
    text += fmt::format("- **Warning:** {}\n", markdown_text(line));
  }
  const auto [columns, rows, footnote] = excerpt_of(table, kMostWithPlainRows, kMostRows);
  text += "\n" + table_for_people(view, columns, rows);
  return footnote.empty() ? text : text + "\n" + footnote;
}

std::string trends_as_script(const ComparisonTable& table) {
  std::string code = "const RUNS = [\n";
  for (const auto& [name, description] : table.trend_runs)
    code += fmt::format("[{},{}],\n", script_string(name), script_string(description));
  code += "];\nconst TRENDS = [\n";
  for (const ComparisonTable::Trend& trend : table.trends) {
    code += fmt::format("[{},{},[{:.4g}],[{}]],\n", script_string(trend.case_id),
                        script_string(trend.series), fmt::join(trend.times_us, ","),
                        fmt::join(trend.failed_runs, ","));
  }
  return code + "];\n";
}

std::string comparison_as_page(const ComparisonTable& table) {
  constexpr std::array kToneNames = {"bad", "doubtful", "good", "plain"};
  std::vector<TableColumn> columns = table.columns;
  columns.push_back({"_tone"});
  PageWriter page;
  std::string html = PageWriter::opening(table.title, columns);
  for (auto [tone, cells] : table.rows) {
    std::ranges::transform(cells, cells.begin(), printable);
    cells.resize(table.columns.size());
    cells.emplace_back(kToneNames.at(static_cast<size_t>(tone)));
    html += page.row(std::move(cells));
  }
  const PageTop top{table.title, table.passed, {}, table.summary, table.warnings, table.facts};
  if (table.trends.empty())
    return html + PageWriter::closing(top, {"findings.js", "comparison.js"});
  return html + PageWriter::closing(top, {"findings.js", "history.js"}, trends_as_script(table));
}

std::string render_in_order(const ComparisonTable& table, const TableView& view) {
  if (view.format == Format::kHtml) return comparison_as_page(table);
  return view.format == Format::kTable ? comparison_for_terminal(table, view)
                                       : comparison_as_markdown(table, view);
}

}  // namespace

std::string render_comparison(const ComparisonTable& table, const TableView& view) {
  if (!view.is_an_excerpt() && view.format != Format::kHtml) {
    ViewWriter writer(view, table.columns, table.columns.size(), DataWriter::JsonStyle::kCompact);
    std::string text = writer.opening();
    for (const ComparisonTable::Row& row : table.rows) text += writer.row(row.cells);
    return text + writer.closing();
  }
  const RowOrder order(view.sort, table.columns);
  if (!order.is_set()) return render_in_order(table, view);
  ComparisonTable sorted = table;
  std::ranges::stable_sort(sorted.rows, std::cref(order), [&](const ComparisonTable::Row& row) {
    return order.key_of(row.cells);
  });
  return render_in_order(sorted, view);
}

std::string comparison_verdict(const ComparisonTable& table) {
  const char* verdict = table.passed == true ? "PASSED" : "FAILED";
  return fmt::format("{}: {}\n  {}\n", table.passed ? verdict : "history", table.title,
                     join(table.summary, "\n  "));
}

bool starts_like_a_comparison(std::string_view text) {
  const std::string page = PageWriter::opening("", {});
  const RowCells starts = {page.substr(0, page.find("<meta name=")),
                           "finding,case_id,backend,",
                           "finding,device,case_id,",
                           "finding,case_id,run,",
                           "### History: ",
                           "### Passed: ",
                           "### Failed: "};
  return std::ranges::any_of(starts,
                             [&](const std::string& start) { return text.starts_with(start); });
}

}  // namespace opgauge
