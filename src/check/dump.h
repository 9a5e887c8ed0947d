#pragma once

#include <filesystem>

#include "check/device_tensor.h"

namespace opgauge {

// Writes a .npy file for each input, result.npy and golden.npy. Throws UnusableError.
void dump_case(const std::filesystem::path& folder, const Case& test, uint64_t seed,
               const Golden& golden, const DeviceTensor& output);

}  // namespace opgauge
