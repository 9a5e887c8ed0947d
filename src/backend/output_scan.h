#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "backend/device_tensor.h"

namespace opgauge {

// One pass over an output finds these facts, whatever its values should be.
struct OutputScan {
  // The digest does not depend on the layout.
  uint64_t digest = 0;
  // This is the digest of the blocks that the visitor called steady.
  uint64_t steady_digest = 0;
  // This many elements look unwritten.
  int64_t still_filler = 0;
  OptionalError stray_write;
};

// Several threads call the visitor. It returns whether a block is steady, which means that no
// variation of the inputs can change the block.
using BlockVisitor = std::function<bool(const DeviceTensor::Block&)>;

OutputScan scan_output(const Operand& output, const DeviceTensor& tensor, std::byte filler,
                       const BlockVisitor& visit = nullptr);

// One digest stands for all the outputs of a case. For a single output, it is that output's own.
uint64_t digest_of(std::span<const OutputScan> scans);

}  // namespace opgauge
