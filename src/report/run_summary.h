#pragma once

#include <string>

#include "ops/catalogue.h"
#include "store/summary.h"

namespace opgauge {

// The text has a few lines for each backend, and then the unmet requirements and the regressions.
std::string summary_text(const Manifest& manifest, const Summary& summary,
                         const Catalogue& catalogue);

}  // namespace opgauge
