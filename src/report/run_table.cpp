#include "report/run_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "report/terminal_table.h"

namespace opgauge {
namespace {

// clang-format off
enum RunColumn : uint8_t {
  kVerdictCell, kCaseCell, kBackendCell, kAlsoCell, kBoundCell, kMedianCell, kP95Cell, kNoiseCell,
  kGbpsCell, kRoofCell, kTflopsCell, kRatioCell, kReasonCell,
};

std::vector<TableColumn> run_columns() {
  return {{"verdict"}, {"case"}, {"backend"}, {"also", false, 1}, {"error/bound", true},
          {"median us", true}, {"p95 us", true, 5}, {"noise", true, 4}, {"GB/s", true, 2},
          {"of roof", true, 3}, {"TFLOP/s", true, 1}, {"time ratio", true}, {"reason"}};
}
// clang-format on

constexpr std::array kCellsOfEachBackend = {kVerdictCell, kAlsoCell,   kBoundCell, kMedianCell,
                                            kGbpsCell,    kTflopsCell, kRatioCell};

std::string percentage(std::optional<double> value) {
  return value ? fmt::format("{:.0f}%", *value) : "";
}

// It is rounded up, so that only an exact result shows 0%, and no miss shows 100%.
std::string share_of_bound(std::optional<double> percent) {
  if (percent > 99'999) return ">99999%";
  return percentage(percent ? std::optional(std::ceil(*percent)) : percent);
}

// Two decimals would show a CPU or a small product as 0.00.
std::string throughput(std::optional<double> tflops) {
  return tflops && *tflops < 1 ? fmt::format("{:#.3g}", *tflops) : short_number(tflops);
}

RowCells cells_of(const Record& record, bool with_reason) {
  return {record.text("verdict") + (record.is_weak_pass() ? " (weak)" : ""),
          record.text("case_id"),
          record.text("backend"),
          record.text("other_verdicts"),
          share_of_bound(record.number("bound_pct")),
          short_number(record.number("median_us")),
          short_number(record.number("p95_us")),
          percentage(record.number("noise_pct")),
          short_number(record.number("gbps")),
          percentage(record.number("roof_pct")),
          throughput(record.number("tflops")),
          short_number(record.number("time_ratio"), "x"),
          with_reason ? record.text("reason") : ""};
}

std::string colour_a_verdict(const std::string& cell) {
  const auto* const name = std::ranges::find(kVerdictNames.names, cell.substr(0, cell.find(' ')));
  if (name == kVerdictNames.names.end()) return cell;
  const Verdict verdict = kVerdictNames.parse(*name);
  const int code = is_failure(verdict) ? 31 : (verdict == Verdict::kPass ? 32 : 33);
  return fmt::format("\033[{}m{}\033[0m", code, cell);
}

}  // namespace

void RunTable::add_case(std::span<const Record> records, const std::vector<RowCells>& sort_keys) {
  const Verdict worst = std::ranges::min(records, {}, &Record::verdict).verdict();
  const bool is_timed = std::ranges::any_of(
      records, [](const Record& record) { return !record["median_us"].empty(); });
  ++cases_;
  untimed_cases_ += is_timed ? 0 : 1;
  for (size_t i = 0; i < records.size(); ++i) {
    const Record& record = records[i];
    if (std::ranges::count(backends_, record["backend"]) == 0)
      backends_.push_back(record.text("backend"));
    if (view_.is_quiet && !record.fails_the_run()) continue;
    rows_.push_back({cases_, worst, is_timed, order_.is_set() ? sort_keys[i] : RowCells(),
                     cells_of(record, view_.format == Format::kMarkdown)});
  }
}

std::vector<const RunTable::TableRow*> RunTable::rows_to_show(bool keeps_all_but_passes) const {
  // Nobody reads hundreds of verdicts, and the text below the table groups them.
  constexpr size_t kMostUntimedCases = 100;
  const bool shows_all = untimed_cases_ <= kMostUntimedCases || order_.is_set();
  std::vector<const TableRow*> shown;
  for (const TableRow& row : rows_) {
    if (shows_all || row.is_case_timed ||
        (keeps_all_but_passes && row.worst_of_case != Verdict::kPass))
      shown.push_back(&row);
  }
  std::ranges::stable_sort(shown, {}, &TableRow::worst_of_case);
  std::ranges::stable_sort(shown, std::cref(order_), &TableRow::sort_key);
  return shown;
}

bool RunTable::fits_side_by_side() const {
  constexpr size_t kMostBackends = 3;
  // These are the narrowest useful widths, with the gaps between columns.
  constexpr size_t kCaseWidth = 20;
  constexpr size_t kVerdictWidth = 7;
  const size_t figures_width = untimed_cases_ == cases_ ? 10 : 20;
  size_t width = kCaseWidth;
  for (const std::string& backend : backends_)
    width += std::max(display_width(backend), kVerdictWidth) + figures_width;
  return backends_.size() <= kMostBackends && width <= view_.width && !order_.is_set() &&
         !view_.is_quiet;
}

std::vector<RowCells> RunTable::side_by_side(const std::vector<const TableRow*>& rows) const {
  const size_t each = kCellsOfEachBackend.size();
  std::vector<RowCells> lines;
  for (size_t last_case = 0; const TableRow* row : rows) {
    const size_t place = std::ranges::find(backends_, row->cells[kBackendCell]) - backends_.begin();
    // A soak may give one case several rows on one backend.
    if (std::exchange(last_case, row->case_number) != row->case_number ||
        !lines.back()[1 + place * each].empty())
      lines.emplace_back(1 + backends_.size() * each).front() = row->cells[kCaseCell];
    for (size_t i = 0; i < each; ++i)
      lines.back()[1 + place * each + i] = row->cells[kCellsOfEachBackend.at(i)];
  }
  return lines;
}

std::string RunTable::for_terminal(bool names_backends, bool is_coloured) const {
  const std::vector<const TableRow*> shown = rows_to_show(view_.is_quiet);
  std::vector<TableColumn> columns = run_columns();
  std::vector<RowCells> lines;
  if (names_backends && fits_side_by_side()) {
    const std::vector<TableColumn> usual = std::exchange(columns, {columns[kCaseCell]});
    for (const std::string& backend : backends_) {
      for (const RunColumn cell : kCellsOfEachBackend)
        columns.push_back(cell == kVerdictCell ? TableColumn{backend} : usual[cell]);
    }
    lines = side_by_side(shown);
  } else {
    for (const TableRow* row : shown) {
      lines.push_back(row->cells);
      if (!names_backends) lines.back()[kBackendCell].clear();
    }
  }
  std::string text = terminal_table(
      columns, lines, {view_.width, view_.has_header, is_coloured ? colour_a_verdict : nullptr});
  if (shown.size() == rows_.size()) return text;
  return text + wrap_text(fmt::format("({} untimed cases are not listed; --format csv has them)",
                                      untimed_cases_),
                          view_.width);
}

ComparisonTable RunTable::for_markdown(bool names_backends) const {
  ComparisonTable table{.title = "opgauge run", .columns = run_columns()};
  for (const TableRow* row : rows_to_show(true)) {
    // A doubtful row is one that the writer must not leave out as dull.
    table.rows.push_back({ComparisonTable::Tone::kDoubtful, row->cells});
    if (!names_backends) table.rows.back().cells[kBackendCell].clear();
  }
  if (const auto hidden = std::ssize(rows_) - std::ssize(table.rows); hidden > 0)
    table.summary.push_back("not listed: " + counted(hidden, "row") + " that passed with no time");
  return table;
}

}  // namespace opgauge
