#include <fstream>

#include "base/files.h"
#include "base/log.h"
#include "base/text.h"
#include "report/comparison_report.h"
#include "run/commands.h"

namespace opgauge {
namespace {

constexpr std::array kComparisonFiles = {std::pair{".html", Format::kHtml},
                                         std::pair{".csv", Format::kCsv},
                                         std::pair{".md", Format::kMarkdown}};

void remove_comparison(const std::string& stem) {
  for (const auto& [extension, format] : kComparisonFiles) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(stem + extension, ignored)) continue;
    std::string start(256, '\0');
    std::ifstream(stem + extension).read(start.data(), std::ssize(start));
    if (starts_like_a_comparison(start)) remove_file(stem + extension);
  }
}

void print_comparison(const ComparisonTable& table, const std::string& rows,
                      const OutputOptions& options) {
  std::string closing = comparison_verdict(table);
  if (options.out) closing += "reports: " + printable(*options.out) + "\n";
  const TableView& view = options.view;
  OutputFile output = OutputFile::standard_output();
  output.write(rows);
  for (const std::string& warning : table.warnings) log_warning(warning);
  if (view.is_quiet && table.passed == false) {
    log_error(table.summary.back());
  } else if (view.format == Format::kTable && view.is_an_excerpt() && !view.is_quiet) {
    output.write("\n" + wrap_text(closing, view.width));
  } else {
    log_info(trim(closing));
  }
}

}  // namespace

void require_no_comparison(const std::string& stem) {
  for (const auto& [extension, format] : kComparisonFiles) require_no_file(stem + extension);
}

void write_comparison(const ComparisonTable& table, const std::string& stem) {
  for (const auto& [extension, format] : kComparisonFiles) {
    OutputFile file = OutputFile::draft(stem + extension);
    file.write(render_comparison(table, {format}));
    file.publish();
  }
}

bool publish_comparison(const std::function<ComparisonTable()>& make, const std::string& stem,
                        const OutputOptions& options) {
  const std::string path = std::filesystem::path(options.out.value_or("")) / stem;
  const bool replaces = options.earlier == EarlierRun::kReplace;
  if (options.out && replaces) remove_comparison(path);
  const ComparisonTable table = make();
  const bool passed = table.passed.value_or(true);
  const std::string rows = render_comparison(table, options.view);
  if (!options.out) {
    print_comparison(table, rows, options);
    return passed;
  }
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  make_folder(folder);
  const FileDescriptor lock = lock_folder(folder);
  if (!replaces) require_no_comparison(path);
  try {
    write_comparison(table, path);
    print_comparison(table, rows, options);
  } catch (const std::exception&) {
    if (table.passed == true) remove_comparison(path);
    throw;
  }
  return passed;
}

void remove_comparisons(const std::filesystem::path& folder) {
  for (const char* stem : {kCompareStem, kFleetStem, kHistoryStem})
    remove_comparison(folder / stem);
}

}  // namespace opgauge
