#pragma once

#include <cstdint>
#include <vector>

#include "backend/device_tensor.h"
#include "base/parallel.h"

namespace opgauge {

// A Digest stands for the bits of an output in the column `digest`, so stored runs pin it. It does
// not depend on the layout, and it changes if any one word does.
class Digest {
 public:
  explicit Digest(const Operand& output)
      : indexes_(output.view(), make_view(output.shape, {})), size_(size_of(output.dtype)) {}

  // Blocks may come from any thread and in any order.
  void add(const DeviceTensor::Block& block);
  uint64_t value() const;

 private:
  struct alignas(64) Sum {
    uint64_t value = 0;
  };

  Indexer indexes_;
  size_t size_;
  std::vector<Sum> sums_ = std::vector<Sum>(Pipeline::slot_count());
};

}  // namespace opgauge
