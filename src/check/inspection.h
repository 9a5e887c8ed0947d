#pragma once

#include "check/grader.h"

namespace opgauge {

// What one pass over an output finds, whatever the values should be.
struct Inspection {
  uint64_t digest = 0;       // does not depend on the layout
  int64_t still_filler = 0;  // elements that look unwritten
  std::optional<std::string> stray_write;
};

// Also shows the elements to the grader.
Inspection inspect(const DeviceTensor& tensor, const Operand& output, std::byte filler,
                   Grader* grader = nullptr);

}  // namespace opgauge
