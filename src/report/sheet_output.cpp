#include "report/sheet_output.h"

#include <algorithm>
#include <array>
#include <fstream>

#include "base/files.h"
#include "base/log.h"
#include "base/output_file.h"
#include "base/text.h"
#include "report/html/sheet_page.h"
#include "report/sheet_text.h"

namespace opgauge {
namespace {

using enum SheetFormat;

std::string render(const ComparisonTable& table, SheetFormat format) {
  constexpr std::array kRenderers = {sheet_table, sheet_csv, sheet_json, sheet_markdown,
                                     sheet_page};
  return kRenderers.at(static_cast<size_t>(format))(table);
}

constexpr std::array kSheetFiles = {std::pair{".html", kHtml}, std::pair{".csv", kCsv},
                                    std::pair{".md", kMarkdown}};

// By how each format starts.
bool is_our_sheet(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(256, '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  const std::string page = sheet_page({});
  const std::array<std::string, 5> ours = {page.substr(0, page.find("<meta name=")),
                                           "finding,case_id,backend,", "finding,device,case_id,",
                                           "### Passed: ", "### Failed: "};
  return std::ranges::any_of(ours,
                             [&](const std::string& text) { return start.starts_with(text); });
}

void remove_sheet(const std::string& stem) {
  for (const auto& [extension, format] : kSheetFiles) {
    if (is_our_sheet(stem + extension)) remove_file(stem + extension);
  }
}

void refuse_a_sheet_at(const std::string& stem) {
  for (const auto& [extension, format] : kSheetFiles) {
    if (!is_present(stem + extension)) continue;
    throw InputError({"--out"}, printable(stem) + extension +
                                    " exists; name another folder, or add --force to overwrite it");
  }
}

void write_sheet(const ComparisonTable& table, const std::string& stem) {
  for (const auto& [extension, format] : kSheetFiles) {
    OutputFile file = OutputFile::draft(stem + extension);
    file.write(render(table, format));
    file.publish();
  }
}

void print_sheet(const ComparisonTable& table, const SheetOptions& options) {
  std::string closing = sheet_closing(table);
  if (options.folder) closing += "reports: " + printable(options.folder->string()) + "\n";
  OutputFile output = OutputFile::standard_output();
  output.write(render(table, options.format));
  for (const std::string& warning : table.warnings) log_warning(warning);
  if (options.format == kTable) {
    output.write("\n" + closing);
  } else {
    log_info(trim(closing));
  }
}

void write_and_print(const ComparisonTable& table, const std::filesystem::path& stem,
                     const SheetOptions& options) {
  make_folder(stem.parent_path());
  const FileDescriptor lock = lock_folder(stem.parent_path());
  if (!options.force) refuse_a_sheet_at(stem);
  try {
    write_sheet(table, stem);
    print_sheet(table, options);
  } catch (const std::exception&) {
    if (table.passed) remove_sheet(stem);
    throw;
  }
}

}  // namespace

ExitCode publish_sheet(const std::function<ComparisonTable()>& make, const std::string& stem,
                       const SheetOptions& options) {
  if (options.folder && options.force) remove_sheet(*options.folder / stem);
  const ComparisonTable table = make();
  if (options.folder) {
    write_and_print(table, *options.folder / stem, options);
  } else {
    print_sheet(table, options);
  }
  return table.passed ? ExitCode::kPassed : ExitCode::kFailed;
}

void remove_sheets(const std::filesystem::path& folder) {
  for (const char* stem : {kCompareStem, kFleetStem}) remove_sheet(folder / stem);
}

}  // namespace opgauge
