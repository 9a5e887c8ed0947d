#pragma once

#include <filesystem>

#include "backend/device_tensor.h"

namespace opgauge {

// Writes a .npy file for each input, result.npy and golden.npy. Throws UnusableError.
void dump_case(const std::filesystem::path& folder, const Case& test_case, uint64_t seed,
               const GoldenModel& golden, const DeviceTensor& output);

}  // namespace opgauge
