#include "report/run_printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/log.h"
#include "base/text.h"
#include "report/comparison_report.h"
#include "store/stored_run.h"

namespace opgauge {
namespace {

std::string percentage(std::optional<double> value) {
  return value ? fmt::format("{:.0f}%", *value) : "";
}

// Two decimals would show a CPU or a small product as 0.00.
std::string throughput(std::optional<double> tflops) {
  return tflops && *tflops < 1 ? fmt::format("{:#.3g}", *tflops) : short_number(tflops);
}

std::vector<TableColumn> columns_for_terminal() {
  return {{"verdict"},       {"case"},          {"backend"},
          {"also"},          {"max ULP", true}, {"median us", true},
          {"p95 us", true},  {"noise", true},   {"GB/s", true},
          {"of roof", true}, {"TFLOP/s", true}, {"time ratio", true}};
}

RowCells cells_for_terminal(const Record& record, bool names_backend) {
  return {record.text("verdict") + (record.is_weak_pass() ? " (weak)" : ""),
          record.text("case_id"),
          names_backend ? record.text("backend") : "",
          record.text("other_verdicts"),
          short_number(record.number("max_ulp")),
          short_number(record.number("median_us")),
          short_number(record.number("p95_us")),
          percentage(record.number("noise_pct")),
          short_number(record.number("gbps")),
          percentage(record.number("roof_pct")),
          throughput(record.number("tflops")),
          short_number(record.number("time_ratio"), "x")};
}

std::string notes_of(const Record& record) {
  std::string notes;
  const auto add = [&](std::string_view label, std::string_view column) {
    if (!record[column].empty()) notes += fmt::format("    {}{}\n", label, record[column]);
  };
  add("", "reason");
  add(record.has_failed() ? "excused: " : "", "excuse");
  if (record.has_failed()) add("replay: ", "replay");
  add("shrinks to: ", "shrunk_case");
  add("dump: ", "dump");
  return notes;
}

std::string colour(const std::string& line, Verdict verdict) {
  const int code = is_failure(verdict) ? 31 : (verdict == Verdict::kPass ? 32 : 33);
  const size_t word = line.find(' ');
  return fmt::format("\033[{}m{}\033[0m{}", code, line.substr(0, word), line.substr(word));
}

constexpr std::string_view kTagPrefix = "tag.";

}  // namespace

std::vector<TableColumn> record_columns(bool case_only) {
  std::vector<TableColumn> result;
  for (const Column& column : columns()) {
    if (column.describes_case || !case_only)
      result.push_back({std::string(column.name), column.type == Column::Type::kNumber});
  }
  return result;
}

std::vector<TableColumn> viewable_columns(const TableView& view) {
  std::vector<TableColumn> result = record_columns();
  result.insert(result.end(), {{"run"}, {"time"}, {"tags"}});
  for (const RowCells& names : {view.columns, view.sort}) {
    for (const std::string& name : names) {
      const std::string column = name.substr(name.starts_with('-') ? 1 : 0);
      if (column.starts_with(kTagPrefix)) result.push_back({printable(column)});
    }
  }
  return result;
}

void require_known_columns(const TableView& view) {
  const ViewWriter writer(view, viewable_columns(view), 0);
}

RunPrinter::RunPrinter(const TableView& view)
    : view_(view),
      columns_(viewable_columns(view)),
      writer_(view, columns_, columns().size()),
      order_(view.sort, columns_) {
  output_.write(writer_.opening());
}

void RunPrinter::start_run(const std::string& name, const Manifest& manifest, bool names_backends) {
  names_backends_ = names_backends;
  cells_of_run_ = {printable(name), printable(manifest.started), tags_text(manifest)};
  for (size_t i = columns().size() + cells_of_run_.size(); i < columns_.size(); ++i) {
    const auto tag = manifest.tags.find(columns_[i].name.substr(kTagPrefix.size()));
    cells_of_run_.push_back(tag == manifest.tags.end() ? "" : printable(tag->second));
  }
}

RowCells RunPrinter::viewable_cells(const Record& record) const {
  RowCells cells = record.cells();
  cells.insert(cells.end(), cells_of_run_.begin(), cells_of_run_.end());
  return cells;
}

void RunPrinter::add_case(std::span<const Record> records) {
  if (!view_.is_an_excerpt()) {
    std::string text;
    for (const Record& record : records) text += writer_.row(viewable_cells(record));
    return output_.write(text);
  }
  Verdict worst = Verdict::kPass;
  for (const Record& record : records) worst = std::min(worst, record.verdict());
  for (const Record& record : records) {
    if (view_.is_quiet && !record.fails_the_run()) continue;
    const bool has_news =
        !record["reason"].empty() && reasons_.insert(record.text("reason")).second;
    const bool is_plain_pass = worst == Verdict::kPass && record["median_us"].empty() &&
                               !has_news && !order_.is_set() &&
                               record["other_verdicts"].find("=fail") == std::string::npos;
    rows_.push_back({worst, record.verdict(), is_plain_pass,
                     order_.is_set() ? order_.key_of(viewable_cells(record)) : RowCells(),
                     cells_for_terminal(record, names_backends_), notes_of(record)});
  }
}

void RunPrinter::finish(bool passed, const std::string& summary) {
  if (!view_.is_an_excerpt()) {
    output_.write(writer_.closing());
    if (!summary.empty()) log_info(trim(summary));
    return;
  }
  const std::string shown = view_.is_quiet ? "" : summary;
  if (view_.format == Format::kMarkdown) return output_.write(markdown(passed, shown));
  const bool coloured = output_.is_terminal() && std::getenv("NO_COLOR") == nullptr;
  output_.write(table_text(coloured) + (shown.empty() ? "" : "\n" + shown));
}

std::vector<const RunPrinter::TableRow*> RunPrinter::rows_to_show() const {
  // Thousands of lines that only say "pass" would push the failures off the screen.
  constexpr ptrdiff_t kMostPlainPasses = 300;
  const bool hides = std::ranges::count_if(rows_, &TableRow::is_plain_pass) > kMostPlainPasses;
  std::vector<const TableRow*> shown;
  for (const TableRow& row : rows_) {
    if (!hides || !row.is_plain_pass) shown.push_back(&row);
  }
  std::ranges::stable_sort(shown, {}, &TableRow::worst_of_case);
  std::ranges::stable_sort(shown, std::cref(order_), &TableRow::sort_key);
  return shown;
}

std::string RunPrinter::table_text(bool coloured) const {
  const std::vector<const TableRow*> shown = rows_to_show();
  std::vector<RowCells> cells(shown.size());
  std::ranges::transform(shown, cells.begin(), &TableRow::cells);
  const std::vector<std::string> lines = terminal_table(columns_for_terminal(), cells);
  std::string text = shown.empty() || !view_.has_header ? "" : lines.front() + "\n";
  for (size_t i = 0; i < shown.size(); ++i) {
    text += (coloured ? colour(lines[i + 1], shown[i]->verdict) : lines[i + 1]) + "\n";
    text += shown[i]->notes;
  }
  if (shown.size() == rows_.size()) return text;
  return text +
         fmt::format("({} untimed passes are not listed; results.csv and --format csv have them)\n",
                     rows_.size() - shown.size());
}

std::string RunPrinter::markdown(bool passed, const std::string& summary) const {
  ComparisonTable table{
      .title = "opgauge run", .passed = passed, .columns = columns_for_terminal()};
  table.columns.push_back({"reason"});
  std::istringstream lines(summary);
  for (std::string line; std::getline(lines, line);) table.summary.emplace_back(trim(line));
  for (const TableRow* row : rows_to_show()) {
    // A doubtful row is one that the writer must not leave out as dull.
    RowCells& cells =
        table.rows.emplace_back(ComparisonTable::Row{ComparisonTable::Tone::kDoubtful, row->cells})
            .cells;
    cells.emplace_back(trim(std::string_view(row->notes).substr(0, row->notes.find('\n'))));
  }
  return render_comparison(table, {.format = Format::kMarkdown, .has_header = view_.has_header});
}

}  // namespace opgauge
