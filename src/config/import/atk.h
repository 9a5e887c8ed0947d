#pragma once

#include <string>

#include "config/import/importer.h"

// This reads the JSON case files of the vendor's ATK.
namespace opgauge {

bool is_atk(const std::string& text, const std::string& source);

void read_atk(const std::string& text, const std::string& source, Importer& importer);

}  // namespace opgauge
