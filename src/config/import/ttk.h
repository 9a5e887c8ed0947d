#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/import/importer.h"
#include "formats/csv.h"

// The CSV case files of the vendor's TTK, in kernel mode or aclnn mode.
namespace opgauge {

// Nothing, if this is no such file.
std::optional<CsvHeader> find_ttk_header(const std::string& text);

std::vector<ImportedRow> read_ttk(const std::string& text, const CsvHeader& header,
                                  const std::string& source, uint64_t seed);

}  // namespace opgauge
