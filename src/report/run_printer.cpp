#include "report/run_printer.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>

#include "base/log.h"
#include "base/text.h"
#include "report/comparison_report.h"
#include "store/stored_run.h"

namespace opgauge {
namespace {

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
  std::string text;
  std::vector<RowCells> sort_keys;
  for (const Record& record : records) {
    if (!view_.is_quiet || record.fails_the_run()) failures_.add(record);
    reasons_.add(record);
    if (!view_.is_an_excerpt()) {
      text += writer_.row(viewable_cells(record));
    } else if (order_.is_set()) {
      sort_keys.push_back(order_.key_of(viewable_cells(record)));
    }
  }
  if (!view_.is_an_excerpt()) return output_.write(text);
  if (!records.empty()) table_.add_case(records, sort_keys);
}

void RunPrinter::finish(const std::optional<RunEnding>& ending) {
  if (!view_.is_an_excerpt()) {
    output_.write(writer_.closing());
    if (ending) log_unwrapped(closing_text(*ending, terminal_width(STDERR_FILENO), false));
    return;
  }
  if (view_.format == Format::kMarkdown) {
    ComparisonTable table = table_.for_markdown(names_backends_);
    const auto& [summary, faults, passed, verdict] = ending.value();
    table.passed = passed;
    std::istringstream lines(view_.is_quiet ? "" : summary + faults + verdict);
    for (std::string line; std::getline(lines, line);) table.summary.emplace_back(trim(line));
    return output_.write(
        render_comparison(table, {.format = Format::kMarkdown, .has_header = view_.has_header}));
  }
  const bool is_coloured = output_.is_terminal() && std::getenv("NO_COLOR") == nullptr;
  const std::string text =
      table_.for_terminal(names_backends_, is_coloured) +
      (view_.is_quiet ? failures_.text(names_backends_, view_.width)
                      : closing_text(ending.value(), view_.width, is_coloured));
  output_.write(std::string_view(text).substr(text.starts_with('\n') ? 1 : 0));
}

void RunPrinter::retract(const std::string& why) {
  const std::string line = "FAILED: " + why + "\n";
  view_.is_an_excerpt() && !view_.is_quiet ? output_.write("\n" + line) : log_info(line);
}

std::string RunPrinter::closing_text(const RunEnding& ending, size_t width,
                                     bool is_coloured) const {
  const std::string word = ending.passed ? "PASSED" : "FAILED";
  std::string last = wrap_text(word + ": " + ending.verdict, width);
  if (is_coloured)
    last.replace(0, word.size(), fmt::format("\033[1;{}m{}\033[0m", ending.passed ? 32 : 31, word));
  return reasons_.text(names_backends_, width) + wrap_text("\n" + ending.summary, width) +
         failures_.text(names_backends_, width) + wrap_text("\n" + ending.faults, width) + last;
}

}  // namespace opgauge
