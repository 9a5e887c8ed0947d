#pragma once

#include <filesystem>

#include "backend/case_tensors.h"
#include "golden/model.h"

namespace opgauge {

// This writes the .npy files that dump_file() describes. It throws UnusableError.
void dump_case(const std::filesystem::path& folder, const Case& test_case, uint64_t seed,
               const Reference& reference, const CaseTensors& tensors);

}  // namespace opgauge
