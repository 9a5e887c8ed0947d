#pragma once

#include <string>
#include <vector>

#include "ops/catalogue.h"

namespace opgauge {

// Each operator gets the golden and input functions that these TTK plug-ins register for it. A path
// is a .py file or a folder. No Python is run. This throws InputError.
void add_plugins(const std::vector<std::string>& paths, Catalogue& catalogue);

}  // namespace opgauge
