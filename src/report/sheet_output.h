#pragma once

#include <filesystem>
#include <optional>

#include "base/errors.h"
#include "base/names.h"
#include "report/sheet.h"

namespace opgauge {

enum class SheetFormat { kTable, kCsv, kJson, kMarkdown, kHtml };
inline constexpr EnumNames<SheetFormat, 5> kSheetFormatNames{
    "format", {"table", "csv", "json", "markdown", "html"}};

struct SheetOptions {
  SheetFormat format = SheetFormat::kTable;
  std::optional<std::filesystem::path> folder;
  bool force = false;
};

// Prints the sheet. In a folder it becomes STEM.html, STEM.csv and STEM.md as well.
ExitCode publish_sheet(const Sheet& sheet, const std::string& stem, const SheetOptions& options);

}  // namespace opgauge
