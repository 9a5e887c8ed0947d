#pragma once

#include <vector>

#include "golden/model.h"

namespace opgauge {

// This reads an output's values from its file of expected results, or else from the results of its
// Python function. With neither, every element is unjudged.
std::vector<ReferenceVariant> file_variants(const Case& test_case, const Operand& output);

}  // namespace opgauge
