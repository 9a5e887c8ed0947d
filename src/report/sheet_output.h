#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "base/errors.h"
#include "base/names.h"
#include "model/comparison_table.h"

namespace opgauge {

enum class SheetFormat { kTable, kCsv, kJson, kMarkdown, kHtml };
inline constexpr EnumNames<SheetFormat, 5> kSheetFormatNames{
    "format", {"table", "csv", "json", "markdown", "html"}};

struct SheetOptions {
  SheetFormat format = SheetFormat::kTable;
  std::optional<std::filesystem::path> folder;
  bool force = false;
};

// Makes the sheet and prints it. In a folder it becomes STEM.html, STEM.csv and STEM.md as well.
// If this throws, no file that it wrote or was told to overwrite says "Passed".
ExitCode publish_sheet(const std::function<ComparisonTable()>& make, const std::string& stem,
                       const SheetOptions& options);

inline constexpr const char* kCompareStem = "compare";
inline constexpr const char* kFleetStem = "fleet";

// Removes what `compare` and `fleet` wrote there, but no other file of the same name.
void remove_sheets(const std::filesystem::path& folder);

}  // namespace opgauge
