#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "backend/device_tensor.h"

namespace opgauge {

// One pass over an output finds these facts, whatever its values should be.
struct OutputScan {
  // Checksums compare the launches of one case.
  uint64_t checksum = 0;
  // This is the checksum of the blocks that the visitor called steady.
  uint64_t steady_checksum = 0;
  // This many elements look unwritten.
  int64_t still_filler = 0;
  OptionalError stray_write{};
};

// Several threads call the visitor. It returns whether a block is steady, which means that no
// variation of the inputs can change the block.
using BlockVisitor = std::function<bool(const DeviceTensor::Block&)>;

OutputScan scan_output(const Operand& output, const DeviceTensor& tensor, std::byte filler,
                       const BlockVisitor& visit = nullptr,
                       DeviceTensor::Effort effort = DeviceTensor::Effort::kLight);

// One checksum stands for all the outputs of a case.
uint64_t checksum_of(std::span<const OutputScan> scans);

}  // namespace opgauge
