#include "report/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/text_table.h"

namespace opgauge {
namespace {

std::string percentage(std::optional<double> value) {
  return value ? fmt::format("{:.0f}%", *value) : "";
}

std::vector<std::string> headings() {
  return {"verdict", "case",  "backend", "also",    "max ULP",   "median us",
          "p95 us",  "noise", "GB/s",    "of roof", "time ratio"};
}
constexpr size_t kTextColumns = 4;

std::vector<std::string> cells_of(const Record& record, bool names_backend) {
  return {record["verdict"] + (record.is_weak_pass() ? " (weak)" : ""),
          record["case_id"],
          names_backend ? record["backend"] : "",
          record["other_verdicts"],
          figure(record.number("max_ulp")),
          figure(record.number("median_us")),
          figure(record.number("p95_us")),
          percentage(record.number("noise_pct")),
          figure(record.number("gbps")),
          percentage(record.number("roof_pct")),
          figure(record.number("time_ratio"), "x")};
}

std::string notes_of(const Record& record) {
  std::string notes;
  const auto add = [&](std::string_view label, std::string_view column) {
    if (!record[column].empty()) notes += fmt::format("    {}{}\n", label, record[column]);
  };
  add("", "reason");
  if (is_failure(record.verdict())) add("replay: ", "replay");
  add("shrinks to: ", "shrunk_case");
  add("dump: ", "dump");
  return notes;
}

std::string colour(const std::string& line, Verdict verdict) {
  const int code = is_failure(verdict) ? 31 : (verdict == Verdict::kPass ? 32 : 33);
  const size_t word = line.find(' ');
  return fmt::format("\033[{}m{}\033[0m{}", code, line.substr(0, word), line.substr(word));
}

}  // namespace

void Table::add_case(std::span<const Record> records, bool names_backends) {
  Verdict worst = Verdict::kPass;
  for (const Record& record : records) worst = std::min(worst, record.verdict());
  for (const Record& record : records) {
    const bool has_news = !record["reason"].empty() && notes_.insert(record["reason"]).second;
    const bool is_plain_pass = worst == Verdict::kPass && record["median_us"].empty() &&
                               !has_news &&
                               record["other_verdicts"].find("=fail") == std::string::npos;
    lines_.push_back({worst, record.verdict(), is_plain_pass, cells_of(record, names_backends),
                      notes_of(record)});
  }
}

std::string Table::text(bool coloured) const {
  if (lines_.empty()) return "";
  // Thousands of lines that only say "pass" would push the failures off the screen.
  constexpr size_t kMostPlainPasses = 300;
  const auto plain_passes =
      static_cast<size_t>(std::ranges::count_if(lines_, &Line::is_plain_pass));
  const bool hides = plain_passes > kMostPlainPasses;
  std::string footnote =
      hides ? fmt::format(
                  "({} untimed passes are not listed; results.csv and --format csv have them)\n",
                  plain_passes)
            : "";
  if (hides && plain_passes == lines_.size()) return footnote;
  std::vector<const Line*> sorted;
  for (const Line& line : lines_) {
    if (!hides || !line.is_plain_pass) sorted.push_back(&line);
  }
  std::ranges::sort(sorted, {},
                    [](const Line* line) { return std::pair(line->worst_of_case, line); });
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
  return text + footnote;
}

}  // namespace opgauge
