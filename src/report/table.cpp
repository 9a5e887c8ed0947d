#include "report/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace opgauge {
namespace {

// Three significant digits or more, and no exponent at ordinary sizes.
std::string figure(std::optional<double> value, std::string_view unit = "") {
  if (!value) return "";
  const double size = std::abs(*value);
  if (size >= 1e7 || !std::isfinite(size)) return fmt::format("{:.2g}{}", *value, unit);
  const int decimals = size >= 100 ? 0 : (size >= 10 ? 1 : 2);
  return fmt::format("{:.{}f}{}", *value, decimals, unit);
}

std::string percentage(std::optional<double> value) {
  return value ? fmt::format("{:.0f}%", *value) : "";
}

std::vector<std::string> headings() {
  return {"verdict", "case",  "backend", "max ULP", "median us",
          "p95 us",  "noise", "GB/s",    "of roof", "time ratio"};
}
constexpr size_t kTextColumns = 3;

std::vector<std::string> cells_of(const Row& row, bool names_backend) {
  const std::optional<Accuracy>& accuracy = row.outcome.accuracy;
  const bool weak = row.outcome.verdict == Verdict::kPass && accuracy->weak;
  std::vector<std::string> cells = {kVerdictNames[row.outcome.verdict] + (weak ? " (weak)" : ""),
                                    row.test.id, names_backend ? row.backend : "",
                                    accuracy ? figure(accuracy->max_ulp) : ""};
  if (const std::optional<Latency>& latency = row.latency) {
    cells.insert(cells.end(), {figure(latency->median_us), figure(latency->p95_us),
                               percentage(latency->noise_pct), figure(latency->gbps),
                               percentage(row.roof_pct()), figure(row.time_ratio, "x")});
  }
  return cells;
}

std::string notes_of(const Row& row) {
  std::string notes;
  if (!row.outcome.reason.empty()) notes += "    " + printable(row.outcome.reason) + "\n";
  if (is_failure(row.outcome.verdict)) notes += "    " + printable(row.replay) + "\n";
  return notes;
}

std::string colour(const std::string& line, Verdict verdict) {
  const int code = is_failure(verdict) ? 31 : (verdict == Verdict::kPass ? 32 : 33);
  const size_t word = line.find(' ');
  return fmt::format("\033[{}m{}\033[0m{}", code, line.substr(0, word), line.substr(word));
}

size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace

std::vector<std::string> align_columns(const std::vector<std::vector<std::string>>& lines,
                                       const std::vector<bool>& right) {
  std::vector<size_t> widths(right.size());
  for (size_t line = lines.size(); line-- > 0;) {
    for (size_t i = 0; i < lines[line].size(); ++i) {
      // A heading counts only where something stands below it.
      if (line > 0 || widths[i] > 0) widths[i] = std::max(widths[i], width_of(lines[line][i]));
    }
  }
  std::vector<std::string> result;
  for (const std::vector<std::string>& cells : lines) {
    std::string& line = result.emplace_back();
    for (size_t i = 0; i < cells.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string padding(widths[i] - width_of(cells[i]), ' ');
      line += (right[i] ? padding + cells[i] : cells[i] + padding) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
  }
  return result;
}

void Table::add_case(const std::vector<Row>& rows) {
  Verdict worst = Verdict::kPass;
  for (const Row& row : rows) worst = std::min(worst, row.outcome.verdict);
  for (const Row& row : rows) {
    lines_.push_back({worst, row.outcome.verdict, cells_of(row, rows.size() > 1), notes_of(row)});
  }
}

std::string Table::text(bool coloured) const {
  if (lines_.empty()) return "";
  std::vector<const Line*> sorted;
  for (const Line& line : lines_) sorted.push_back(&line);
  std::ranges::stable_sort(sorted, {}, &Line::worst_of_case);
  std::vector<std::vector<std::string>> cells = {headings()};
  for (const Line* line : sorted) cells.push_back(line->cells);
  std::vector<bool> right(cells.front().size(), true);
  std::fill_n(right.begin(), kTextColumns, false);

  const std::vector<std::string> aligned = align_columns(cells, right);
  std::string text = aligned.front() + "\n";
  for (size_t i = 0; i < sorted.size(); ++i) {
    text += (coloured ? colour(aligned[i + 1], sorted[i]->verdict) : aligned[i + 1]) + "\n";
    text += sorted[i]->notes;
  }
  return text;
}

}  // namespace opgauge
