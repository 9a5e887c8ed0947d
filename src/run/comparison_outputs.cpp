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

void print_comparison(const ComparisonTable& table, const OutputOptions& options) {
  std::string closing = comparison_verdict(table);
  if (options.out) closing += "reports: " + printable(*options.out) + "\n";
  OutputFile output = OutputFile::standard_output();
  output.write(render_comparison(table, options.format));
  for (const std::string& warning : table.warnings) log_warning(warning);
  if (options.format == Format::kTable) {
    output.write("\n" + closing);
  } else {
    log_info(trim(closing));
  }
}

}  // namespace

bool publish_comparison(const std::function<ComparisonTable()>& make, const std::string& stem,
                        const OutputOptions& options) {
  const std::string path = std::filesystem::path(options.out.value_or("")) / stem;
  const bool replaces = options.earlier == EarlierRun::kReplace;
  if (options.out && replaces) remove_comparison(path);
  const ComparisonTable table = make();
  if (!options.out) {
    print_comparison(table, options);
    return table.passed;
  }
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  make_folder(folder);
  const FileDescriptor lock = lock_folder(folder);
  for (const auto& [extension, format] : kComparisonFiles) {
    if (replaces || !is_present(path + extension)) continue;
    throw InputError({"--out"}, printable(path) + extension +
                                    " exists; name another folder, or add --force to overwrite it");
  }
  try {
    for (const auto& [extension, format] : kComparisonFiles) {
      OutputFile file = OutputFile::draft(path + extension);
      file.write(render_comparison(table, format));
      file.publish();
    }
    print_comparison(table, options);
  } catch (const std::exception&) {
    if (table.passed) remove_comparison(path);
    throw;
  }
  return table.passed;
}

void remove_comparisons(const std::filesystem::path& folder) {
  for (const char* stem : {kCompareStem, kFleetStem}) remove_comparison(folder / stem);
}

}  // namespace opgauge
