#include "report/sheet_output.h"

#include <array>

#include "base/files.h"
#include "base/log.h"
#include "base/output_file.h"
#include "base/text.h"
#include "report/html/sheet_page.h"
#include "report/sheet_text.h"

namespace opgauge {
namespace {

using enum SheetFormat;

std::string render(const Sheet& sheet, SheetFormat format) {
  constexpr std::array kRenderers = {sheet_table, sheet_csv, sheet_json, sheet_markdown,
                                     sheet_page};
  return kRenderers.at(static_cast<size_t>(format))(sheet);
}

void write_files(const Sheet& sheet, const std::filesystem::path& stem, bool force) {
  constexpr std::array kFiles = {std::pair{".html", kHtml}, std::pair{".csv", kCsv},
                                 std::pair{".md", kMarkdown}};
  for (const auto& [extension, format] : kFiles) {
    if (force || !is_present(stem.string() + extension)) continue;
    throw InputError({"--out"}, printable(stem.string()) + extension +
                                    " exists; name another folder, or add --force to overwrite it");
  }
  make_folder(stem.parent_path());
  for (const auto& [extension, format] : kFiles) {
    OutputFile file = OutputFile::draft(stem.string() + extension);
    file.write(render(sheet, format));
    file.publish();
  }
}

}  // namespace

ExitCode publish_sheet(const Sheet& sheet, const std::string& stem, const SheetOptions& options) {
  std::string closing = sheet_closing(sheet);
  if (options.folder) {
    write_files(sheet, *options.folder / stem, options.force);
    closing += "reports: " + printable(options.folder->string()) + "\n";
  }
  OutputFile output = OutputFile::standard_output();
  output.write(render(sheet, options.format));
  for (const std::string& warning : sheet.warnings) log_warning(warning);
  if (options.format == kTable) {
    output.write("\n" + closing);
  } else {
    log_info(trim(closing));
  }
  return sheet.passed ? ExitCode::kPassed : ExitCode::kFailed;
}

}  // namespace opgauge
