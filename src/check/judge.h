#pragma once

#include <memory>

#include "check/device_tensor.h"
#include "check/outcome.h"
#include "check/tolerance.h"

namespace opgauge {

struct Standard {
  Tolerance tolerance = Tolerance::kFormula;
  bool saturates = false;
};

// Holds each element of an output against a golden model. The inputs are generated again, not read
// back, so a library that damages them cannot move the expected values along.
class Judge {
 public:
  virtual ~Judge() = default;

  // From any thread, in any order.
  virtual void add(const DeviceTensor::Block& block) = 0;

  // All but the digest.
  virtual Accuracy accuracy() const = 0;
};

std::unique_ptr<Judge> make_judge(const Case& test, uint64_t seed, const Golden& golden,
                                  const Standard& standard);

}  // namespace opgauge
