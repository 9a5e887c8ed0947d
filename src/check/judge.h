#pragma once

#include <memory>

#include "check/device_tensor.h"
#include "check/outcome.h"
#include "check/tolerance.h"

namespace opgauge {

struct Standard {
  Tolerance tolerance;
  bool saturates = false;
};

struct Judgement {
  Accuracy accuracy;    // all but the digest
  Objection objection;  // if the output does not meet the standard

  Verdict verdict() const {
    if (objection) return Verdict::kFail;
    const bool is_blind = accuracy.elements > 0 && accuracy.unjudged == accuracy.elements;
    return is_blind ? Verdict::kUnchecked : Verdict::kPass;
  }
};

// Holds each element of an output against a golden model.
class Judge {
 public:
  virtual ~Judge() = default;

  // From any thread, in any order, but from one at a time for each slot.
  virtual void add(const DeviceTensor::Block& block) = 0;

  virtual Judgement judgement() const = 0;
};

std::unique_ptr<Judge> make_judge(const Case& test, uint64_t seed, const Golden& golden,
                                  const Standard& standard);

}  // namespace opgauge
