#pragma once

#include <memory>

#include "backend/device_tensor.h"
#include "model/result.h"
#include "model/tolerance.h"

namespace opgauge {

struct Standard {
  Tolerance tolerance;
  bool saturates = false;
};

// A pass needs a bound for at least half of the elements.
inline bool is_most(int64_t some, int64_t all) { return some > all - some; }

struct Judgement {
  Accuracy accuracy;                          // all but the digest
  OptionalError error;                        // if the output does not meet the standard
  std::optional<Tolerance::Profile> grade{};  // the first of kGrades that the output meets
  int64_t unexplained = 0;  // unjudged elements that a sound library has no known cause to miss

  Verdict verdict() const {
    if (error) return Verdict::kFail;
    return is_most(accuracy.unjudged, accuracy.elements) ? Verdict::kUnchecked : Verdict::kPass;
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

std::unique_ptr<Judge> make_judge(const Case& test_case, uint64_t seed, const GoldenModel& golden,
                                  const Standard& standard);

}  // namespace opgauge
