#include "report/run_printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/log.h"
#include "base/text.h"

namespace opgauge {
namespace {

std::string percentage(std::optional<double> value) {
  return value ? fmt::format("{:.0f}%", *value) : "";
}

std::vector<TableColumn> columns_for_terminal() {
  return {{"verdict"},         {"case"},         {"backend"},     {"also"},       {"max ULP", true},
          {"median us", true}, {"p95 us", true}, {"noise", true}, {"GB/s", true}, {"of roof", true},
          {"time ratio", true}};
}

RowCells cells_for_terminal(const Record& record, bool names_backend) {
  return {record["verdict"] + (record.is_weak_pass() ? " (weak)" : ""),
          record["case_id"],
          names_backend ? record["backend"] : "",
          record["other_verdicts"],
          short_number(record.number("max_ulp")),
          short_number(record.number("median_us")),
          short_number(record.number("p95_us")),
          percentage(record.number("noise_pct")),
          short_number(record.number("gbps")),
          percentage(record.number("roof_pct")),
          short_number(record.number("time_ratio"), "x")};
}

std::string notes_of(const Record& record) {
  std::string notes;
  const auto add = [&](std::string_view label, std::string_view column) {
    if (!record[column].empty()) notes += fmt::format("    {}{}\n", label, record[column]);
  };
  add("", "reason");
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

std::string count_verdicts(const Summary::BackendTotals& backend) {
  using enum Verdict;
  std::vector<std::string> counts;
  for (const Verdict verdict : {kPass, kFail, kCrash, kTimeout, kSkipped, kUnchecked}) {
    counts.push_back(fmt::format("{} {}", backend.verdicts[verdict], kVerdictNames[verdict]));
  }
  return join(counts, ", ");
}

// The user's own operators count, or else the tuned ones.
std::string never_exercised(const Summary::BackendTotals& backend, const Catalogue& catalogue) {
  const bool has_declared = std::ranges::any_of(catalogue.ops(), &Op::is_declared);
  std::vector<std::string> idle;
  for (const Op& op : catalogue.ops()) {
    const bool counts = has_declared ? op.is_declared : op.is_tuned();
    if (counts && !backend.exercised.contains(op.symbol)) idle.push_back(op.symbol);
  }
  return join(idle, ", ");
}

std::vector<std::string> remarks_on(const Summary::BackendTotals& backend,
                                    const Summary::BackendTotals& first,
                                    const Catalogue& catalogue) {
  std::vector<std::string> remarks;
  std::map<std::string, std::vector<std::string>> others;
  for (const auto& [pair, count] : backend.other_verdicts) {
    const std::vector<std::string> parts = split(pair, "=");
    others[parts.front()].push_back(fmt::format("{} {}", count, parts.back()));
  }
  remarks.reserve(others.size());
  for (const auto& [tolerance, counts] : others) {
    remarks.push_back(fmt::format("under {}, for information: {}", tolerance, join(counts, ", ")));
  }
  std::vector<std::string> grades;
  for (const char* grade : {"strict", "formula", "native", "vendor-v2", "deviation"}) {
    const auto count = backend.grades.find(grade);
    if (count != backend.grades.end()) grades.push_back(fmt::format("{} {}", count->second, grade));
  }
  if (!grades.empty()) remarks.push_back("grades of the passes: " + join(grades, ", "));
  if (backend.allowed_native > 0) {
    remarks.push_back(
        fmt::format("passes only because the contract allows native: {}", backend.allowed_native));
  }
  if (backend.repeated_failures > 0) {
    remarks.push_back(
        fmt::format("failures that repeat an earlier row: {}", backend.repeated_failures));
  }
  if (backend.weak > 0) {
    remarks.push_back(
        fmt::format("weak passes, which a constant would also get: {}", backend.weak));
  }
  if (const std::string idle = never_exercised(backend, catalogue); !idle.empty())
    remarks.push_back("never exercised: " + idle);
  if (backend.ratios > 0) {
    remarks.push_back(fmt::format("{:.3g}x the time of {} (geometric mean of {})",
                                  std::exp(backend.log_ratio_sum / double(backend.ratios)),
                                  first.label, counted(backend.ratios, "case")));
  }
  return remarks;
}

}  // namespace

std::vector<TableColumn> record_columns(bool case_only) {
  std::vector<TableColumn> result;
  for (const Column& column : columns()) {
    if (column.describes_case || !case_only)
      result.push_back({std::string(column.name), column.type == Column::Type::kNumber});
  }
  return result;
}

RunPrinter::RunPrinter(Format format, bool names_backends) : names_backends_(names_backends) {
  if (format != Format::kTable) output_.write(writer_.emplace(format, record_columns()).opening());
}

void RunPrinter::add_case(std::span<const Record> records) {
  if (writer_) {
    std::string text;
    for (const Record& record : records) text += writer_->row(record.cells());
    return output_.write(text);
  }
  Verdict worst = Verdict::kPass;
  for (const Record& record : records) worst = std::min(worst, record.verdict());
  for (const Record& record : records) {
    const bool has_news = !record["reason"].empty() && reasons_.insert(record["reason"]).second;
    const bool is_plain_pass = worst == Verdict::kPass && record["median_us"].empty() &&
                               !has_news &&
                               record["other_verdicts"].find("=fail") == std::string::npos;
    rows_.push_back({worst, record.verdict(), is_plain_pass,
                     cells_for_terminal(record, names_backends_), notes_of(record)});
  }
}

void RunPrinter::finish(const std::string& closing) {
  if (writer_) {
    output_.write(writer_->closing());
    return log_info(trim(closing));
  }
  const bool coloured = output_.is_terminal() && std::getenv("NO_COLOR") == nullptr;
  output_.write(table_text(coloured) + "\n" + closing);
}

std::string RunPrinter::table_text(bool coloured) const {
  // Thousands of lines that only say "pass" would push the failures off the screen.
  constexpr ptrdiff_t kMostPlainPasses = 300;
  const ptrdiff_t plain_passes = std::ranges::count_if(rows_, &TableRow::is_plain_pass);
  const bool hides = plain_passes > kMostPlainPasses;
  std::vector<const TableRow*> shown;
  for (const TableRow& row : rows_) {
    if (!hides || !row.is_plain_pass) shown.push_back(&row);
  }
  std::ranges::stable_sort(shown, {}, &TableRow::worst_of_case);
  std::vector<RowCells> cells(shown.size());
  std::ranges::transform(shown, cells.begin(), &TableRow::cells);

  const std::vector<std::string> lines = terminal_table(columns_for_terminal(), cells);
  std::string text = shown.empty() ? "" : lines.front() + "\n";
  for (size_t i = 0; i < shown.size(); ++i) {
    text += (coloured ? colour(lines[i + 1], shown[i]->verdict) : lines[i + 1]) + "\n";
    text += shown[i]->notes;
  }
  if (!hides) return text;
  return text +
         fmt::format("({} untimed passes are not listed; results.csv and --format csv have them)\n",
                     plain_passes);
}

std::string summary_text(const Manifest& manifest, const Summary& summary,
                         const Catalogue& catalogue) {
  std::string text;
  for (const Summary::BackendTotals& backend : summary.backends()) {
    text += fmt::format("{} on {}: {}\n", backend.label, backend.device, count_verdicts(backend));
    const auto loaded =
        std::ranges::find(manifest.backends, backend.label, &Manifest::Backend::name);
    const FileBySymbol files =
        loaded != manifest.backends.end() ? loaded->entry_points : FileBySymbol();
    const SymbolsByFile suppliers = group_by_supplier(files, backend.called);
    if (!suppliers.empty()) text += fmt::format("  ran {}\n", list_suppliers(suppliers));
    const auto first_on_device = std::ranges::find(summary.backends(), backend.device_index,
                                                   &Summary::BackendTotals::device_index);
    for (const std::string& remark : remarks_on(backend, *first_on_device, catalogue))
      text += fmt::format("  {}\n", remark);
  }
  for (const auto& [kind, message] : find_faults(manifest, summary)) {
    if (kind == RunFault::Kind::kUnmet || kind == RunFault::Kind::kRegression)
      text += message + "\n";
  }
  return text;
}

}  // namespace opgauge
