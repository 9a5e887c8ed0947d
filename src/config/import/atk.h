#pragma once

#include <string>
#include <vector>

#include "config/import/importer.h"

// The JSON case files of the vendor's ATK.
namespace opgauge {

bool is_atk(const std::string& text, const std::string& source);

std::vector<ImportedRow> read_atk(const std::string& text, const std::string& source,
                                  uint64_t seed);

}  // namespace opgauge
