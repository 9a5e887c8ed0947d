#pragma once

#include "check/grader.h"

namespace opgauge {

// What one pass over an output finds, whatever the values should be.
struct OutputScan {
  uint64_t digest = 0;         // does not depend on the layout
  uint64_t steady_digest = 0;  // with a grader: of the blocks that no variation reaches
  int64_t still_filler = 0;    // elements that look unwritten
  std::optional<std::string> stray_write;
};

// Reads the output of a case's launches.
class OutputScanner {
 public:
  OutputScanner(const Case& test_case, uint64_t seed);

  enum class Graded { kAll, kVaried };

  // Also shows blocks to the grader: all, or those that a variation reaches.
  OutputScan scan(const DeviceTensor& output, std::byte filler, Grader* grader = nullptr,
                  Graded graded = Graded::kAll) const;

 private:
  bool may_vary(const DeviceTensor::Block& block) const;

  size_t element_size_;
  Indexer indexes_;
  std::vector<std::pair<InputData, Indexer>> inputs_;
};

}  // namespace opgauge
